# SPDX-License-Identifier: Apache-2.0
"""Writes skulk.v1 from the protos: generate_api.py PROTOS DESTINATION.

The modules that protoc writes refuse any protobuf or grpcio older than itself, and pip builds with
the newest. So protoc only parses here, and a wheel works with whichever runtimes are installed.
"""

import importlib.metadata
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from google.protobuf.compiler.plugin_pb2 import CodeGeneratorRequest, CodeGeneratorResponse
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

HEADER = "# SPDX-License-Identifier: Apache-2.0\n# Generated from {}.\n"

MESSAGES = """
from google.protobuf import descriptor_pool as _descriptor_pool
from google.protobuf.internal import builder as _builder

DESCRIPTOR = _descriptor_pool.Default().AddSerializedFile({descriptor!r})
_builder.BuildMessageAndEnumDescriptors(DESCRIPTOR, globals())
_builder.BuildTopDescriptorsAndMessages(DESCRIPTOR, {module!r}, globals())
"""

STUB = """

class {service}Stub:
    def __init__(self, channel: _calls.Channel) -> None:
"""

METHOD = """\
        self.{name}: _calls.{kind}[{request}, {reply}] = channel.{factory}(
            "/{service}/{name}",
            request_serializer={request}.SerializeToString,
            response_deserializer={reply}.FromString,
        )
"""


def protoc() -> list[str]:
    try:
        version = importlib.metadata.version("grpcio-tools").split(".")
    except importlib.metadata.PackageNotFoundError:
        version = ["0"]
    if [int(part) for part in version[:2]] >= [1, 49]:
        return [sys.executable, "-m", "grpc_tools.protoc"]
    if program := shutil.which("protoc"):
        return [program]
    sys.exit("building skulk takes grpcio-tools 1.49 or later, or protoc on the PATH")


def parse(protos: Path, names: list[str]) -> list[FileDescriptorProto]:
    with tempfile.TemporaryDirectory() as folder:
        parsed = Path(folder, "descriptors")
        flags = ["--include_imports", "--include_source_info", f"--descriptor_set_out={parsed}"]
        subprocess.run([*protoc(), "-I.", *flags, *names], cwd=protos, check=True)
        return list(FileDescriptorSet.FromString(parsed.read_bytes()).file)


def module_of(proto: str) -> str:
    return proto.removesuffix(".proto").replace("/", ".") + "_pb2"


def alias_of(proto: str) -> str:
    return "_" + module_of(proto).replace(".", "_")


def imports_of(protos: Iterable[str]) -> str:
    return "".join(f"import {module_of(proto)} as {alias_of(proto)}\n" for proto in protos)


def messages_of(file: FileDescriptorProto) -> str:
    bare = FileDescriptorProto.FromString(file.SerializeToString())
    bare.ClearField("source_code_info")
    body = MESSAGES.format(descriptor=bare.SerializeToString(), module=module_of(file.name))
    return imports_of(file.dependency) + body


def stubs_of(file: FileDescriptorProto, classes: dict[str, str]) -> str:
    text = imports_of([file.name, *file.dependency]) + "from skulk import _calls\n"
    for service in file.service:
        text += STUB.format(service=service.name)
        for method in service.method:
            streams = method.client_streaming, method.server_streaming
            sides = ["stream" if is_stream else "unary" for is_stream in streams]
            text += METHOD.format(
                name=method.name,
                service=f"{file.package}.{service.name}",
                kind="".join(side.title() for side in sides),
                factory="_".join(sides),
                request=classes[method.input_type],
                reply=classes[method.output_type],
            )
    return text


def types_of(files: list[FileDescriptorProto], names: list[str]) -> dict[str, str]:
    request = CodeGeneratorRequest(file_to_generate=names, proto_file=files, parameter="quiet")
    command = [sys.executable, "-m", "mypy_protobuf.main"]
    output = subprocess.check_output(command, input=request.SerializeToString())
    return {file.name: file.content for file in CodeGeneratorResponse.FromString(output).file}


def generate(
    protos: Path, destination: Path, pattern: str = "skulk/v1/*.proto", with_types: bool = True
) -> None:
    names = sorted(path.relative_to(protos).as_posix() for path in protos.glob(pattern))
    if not names:
        sys.exit(f"{protos} has no protos: build skulk from a whole checkout")
    files = parse(protos, names)
    classes = {
        f".{file.package}.{message.name}": f"{alias_of(file.name)}.{message.name}"
        for file in files
        for message in file.message_type
    }
    texts = types_of(files, names) if with_types else {}
    texts["skulk/v1/__init__.py"] = '"""The messages and stubs of Skulk\'s API."""\n'
    for file in (file for file in files if file.name in names):
        stem, header = file.name.removesuffix(".proto"), HEADER.format(file.name)
        texts[f"{stem}_pb2.py"] = header + messages_of(file)
        if file.service:
            texts[f"{stem}_pb2_grpc.py"] = header + stubs_of(file, classes)
    for name, text in texts.items():
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        (destination / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    generate(Path(sys.argv[1]), Path(sys.argv[2]))
