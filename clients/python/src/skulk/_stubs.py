# SPDX-License-Identifier: Apache-2.0
"""The whole API, on one channel."""

from skulk.v1.admin_pb2_grpc import AdminServiceStub
from skulk.v1.analysis_pb2_grpc import AnalysisServiceStub
from skulk.v1.import_pb2_grpc import ImportServiceStub
from skulk.v1.level_pb2_grpc import LevelServiceStub
from skulk.v1.match_pb2_grpc import MatchServiceStub
from skulk.v1.perception_pb2_grpc import PerceptionServiceStub
from skulk.v1.replay_pb2_grpc import ReplayServiceStub
from skulk.v1.report_pb2_grpc import ReportServiceStub
from skulk.v1.seeking_pb2_grpc import SeekingServiceStub
from skulk.v1.visibility_pb2_grpc import VisibilityServiceStub

from ._calls import Channel


class Stubs:
    """gRPC's own stubs: they take messages, raise `grpc.RpcError`, and try nothing again."""

    def __init__(self, channel: Channel) -> None:
        self.admin = AdminServiceStub(channel)
        self.analyses = AnalysisServiceStub(channel)
        self.imports = ImportServiceStub(channel)
        self.levels = LevelServiceStub(channel)
        self.matches = MatchServiceStub(channel)
        self.perception = PerceptionServiceStub(channel)
        self.replays = ReplayServiceStub(channel)
        self.reports = ReportServiceStub(channel)
        self.seeking = SeekingServiceStub(channel)
        self.visibility = VisibilityServiceStub(channel)
