"""The manual's commands apply deploy/kubernetes to a real control plane, which has no nodes."""

import base64
import contextlib
import json
import re
import secrets
import shutil

import grpc
import pytest
import yaml
from certificates import certify
from containers import Mount, Replica
from deployment import DEPLOY, PATH, program, run
from harness import EXAMPLES, PROGRAMS, ROOT, skulk
from postgres import running_postgres
from servers import Server, free_port, succeeds

CONTROLLERS = "deployment,replicaset,serviceaccount,disruption,horizontalpodautoscaling"
LEAST_PODS = {"queries": 2, "workers": 1}


class Cluster:
    def __init__(self, folder, stack):
        self.folder = folder
        self.environment = {"PATH": PATH, "HOME": str(folder)}

        def start(name, flags):
            command = [program(name), *(f"--{flag}={value}" for flag, value in flags.items())]
            return stack.enter_context(Server(command, folder / f"{name}.log", cwd=folder))

        etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        urls = {"listen-client-urls": etcd, "advertise-client-urls": etcd, "listen-peer-urls": peer}
        start("etcd", urls)

        certificate, key = certify(folder, "tls", for_loopback=True)
        token, port = secrets.token_hex(), free_port()
        (folder / "users.csv").write_text(f"{token},admin,admin,system:masters\n")
        flags = {
            "etcd-servers": etcd,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": port,
            "endpoint-reconciler-type": "none",
            "service-cluster-ip-range": "10.0.0.0/24",
            "tls-cert-file": certificate,
            "tls-private-key-file": key,
            "token-auth-file": "users.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": "https://127.0.0.1",
            "service-account-key-file": certificate,
            "service-account-signing-key-file": key,
        }
        api = start("kube-apiserver", flags)
        server = [f"--server=https://127.0.0.1:{port}", f"--certificate-authority={certificate}"]
        self.kubectl("config", "set-cluster", "test", *server)
        self.kubectl("config", "set-credentials", "admin", f"--token={token}")
        self.kubectl("config", "set-context", "test", "--cluster=test", "--user=admin")
        self.kubectl("config", "use-context", "test")
        ready = [program("kubectl"), "get", "--raw=/readyz"]
        api.wait_until(lambda: succeeds(ready, env=self.environment))

        flags = {"kubeconfig": ".kube/config", "secure-port": 0, "leader-elect": "false"}
        self.controllers = start("kube-controller-manager", flags | {"controllers": CONTROLLERS})

    def kubectl(self, *arguments, **options):
        return run("kubectl", *arguments, env=self.environment, **options)

    def get(self, *what):
        return json.loads(self.kubectl("get", "--namespace=skulk", "--output=json", *what).stdout)

    def pods(self, component):
        return self.get("pods", f"--selector=app.kubernetes.io/component={component}")["items"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("cluster")
    (home / "skulk").mkdir()
    certify(home / "skulk", "tls", for_loopback=True)
    (home / "build").mkdir()
    (home / "build/bin").symlink_to(PROGRAMS)
    (home / "deploy").symlink_to(DEPLOY)
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/deploying.md").read_text(), re.DOTALL)
    (script,) = (block for block in blocks if "kubectl apply -k" in block)
    with contextlib.ExitStack() as stack:
        postgres = stack.enter_context(running_postgres())
        password = postgres.password
        url = postgres.new_database().replace(f":{password}", "")
        cluster = Cluster(home, stack)
        environment = cluster.environment | {"DATABASE_URL": url, "DATABASE_PASSWORD": password}
        assert "Warning" not in run("bash", "-ec", script, cwd=home, env=environment).stderr
        cluster.controllers.wait_until(
            lambda: (
                {component: len(cluster.pods(component)) for component in LEAST_PODS} == LEAST_PODS
            )
        )
        yield cluster


def test_every_field_is_known_and_no_pod_is_privileged(cluster):
    manifests = cluster.kubectl("kustomize", DEPLOY / "kubernetes").stdout
    apply = ["apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "-f-"]
    cluster.kubectl(*apply, input=manifests)
    # The server would have noticed.
    for right, wrong, complaint in [
        ("livenessProbe", "livelinessProbe", "unknown field"),
        ("runAsNonRoot: true", "runAsNonRoot: false", 'violate PodSecurity "restricted'),
    ]:
        spoilt = manifests.replace(right, wrong)
        assert complaint in cluster.kubectl(*apply, input=spoilt, status=1).stderr


def test_budgets_and_autoscalers_find_their_pods(cluster):
    for component, count in LEAST_PODS.items():
        name = f"skulk-{component}"
        cluster.kubectl(
            *("wait", "--namespace=skulk", "--timeout=120s", f"poddisruptionbudget/{name}"),
            f"--for=jsonpath={{.status.expectedPods}}={count}",
        )
        cluster.kubectl(
            *("wait", "--namespace=skulk", "--timeout=120s", f"horizontalpodautoscaler/{name}"),
            "--for=condition=AbleToScale",
        )
    (rule,) = yaml.safe_load((DEPLOY / "prometheus/adapter.yml").read_text())["externalRules"]
    (metric,) = cluster.get("horizontalpodautoscaler", "skulk-workers")["spec"]["metrics"]
    assert metric["external"]["metric"]["name"] == rule["name"]["as"]


@pytest.mark.parametrize(
    ("name", "count"), [("skulk", 2), ("skulk-queries-metrics", 2), ("skulk-workers-metrics", 1)]
)
def test_services_find_their_pods_and_ports(cluster, name, count):
    service = cluster.get("service", name)["spec"]
    selector = ",".join(map("=".join, service["selector"].items()))
    pods = cluster.get("pods", f"--selector={selector}")["items"]
    assert len(pods) == count
    for pod in pods:
        ports = {p["name"]: p["containerPort"] for p in pod["spec"]["containers"][0]["ports"]}
        assert all(ports[port["targetPort"]] == port["port"] for port in service["ports"])


def start_pod(cluster, image, pod, folder):
    """Does what a kubelet would, with the cluster's own secrets and configuration."""

    def secret(name):
        data = cluster.get("secret", name)["data"]
        return {key: base64.b64decode(value).decode() for key, value in data.items()}

    (container,) = pod["spec"]["containers"]
    environment = {}
    for source in container["envFrom"]:
        environment |= cluster.get("configmap", source["configMapRef"]["name"])["data"]
    for variable in container["env"]:
        match variable:
            case {"valueFrom": {"secretKeyRef": {"name": name, "key": key}}}:
                value = secret(name)[key]
            case {"valueFrom": {"resourceFieldRef": {"resource": "requests.cpu"}}}:
                value = container["resources"]["requests"]["cpu"]
            case _:
                value = variable["value"]
        environment[variable["name"]] = value

    security = pod["spec"]["securityContext"]
    volumes = {volume["name"]: volume for volume in pod["spec"]["volumes"]}
    mounts, tmpfs = [], []
    for mount in container["volumeMounts"]:
        volume, source = volumes[mount["name"]], folder / mount["name"]
        if "emptyDir" in volume:
            tmpfs.append(mount["mountPath"])
            continue
        source.mkdir()
        for name, text in secret(volume["secret"]["secretName"]).items():
            (source / name).write_text(text)
            (source / name).chmod(volume["secret"]["defaultMode"])
            shutil.chown(source / name, group=security["fsGroup"])
        mounts.append(Mount(source, mount["mountPath"], read_only=True))
    user = f"{security['runAsUser']}:{security['runAsGroup']}"
    log = folder / f"{pod['metadata']['name']}.log"
    return Replica(image, log, environment, mounts=mounts, tmpfs=tmpfs, user=user)


def passes(replica, pod, kind):
    probe = pod["spec"]["containers"][0][f"{kind}Probe"]["grpc"]
    service = probe.get("service", "").encode()
    request, serving = bytes([0x0A, len(service)]) + service, b"\x08\x01"
    options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
    with grpc.insecure_channel(replica.address[probe["port"]], options) as channel:
        try:
            return channel.unary_unary("/grpc.health.v1.Health/Check")(request, 5) == serving
        except grpc.RpcError:
            return False


def test_the_pods_run_a_job_and_drain_in_the_image(cluster, image, tmp_path):
    query_pod, worker_pod = cluster.pods("queries")[0], cluster.pods("workers")[0]
    with (
        start_pod(cluster, image, query_pod, tmp_path) as queries,
        start_pod(cluster, image, worker_pod, tmp_path) as worker,
    ):
        for replica, pod in [(queries, query_pod), (worker, worker_pod)]:
            replica.wait_until(lambda replica=replica, pod=pod: passes(replica, pod, "startup"))
            assert passes(replica, pod, "readiness")
            assert passes(replica, pod, "liveness")

        keys = cluster.folder / "skulk"
        server = ["--server", f"https://{queries.address[7455]}", "--tls-ca", keys / "tls.crt"]
        analysis = ["analyze", EXAMPLES / "warehouse.json", "--route", "watchman"]
        skulk(*analysis, *server, "--token-file", keys / "admin.token")
        assert "job_started" in worker.events()
        assert "job_started" not in queries.events()

        queries.process.terminate()
        queries.wait_until(lambda: not passes(queries, query_pod, "readiness"), 5)
        assert passes(queries, query_pod, "liveness")
        assert queries.process.wait(query_pod["spec"]["terminationGracePeriodSeconds"]) == 0
