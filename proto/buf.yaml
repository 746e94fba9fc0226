version: v2
lint:
  use: [STANDARD]
  ignore_only:
    # A tick is the same message alone and on a stream.
    RPC_REQUEST_RESPONSE_UNIQUE: [skulk/v1/match.proto]
    RPC_REQUEST_STANDARD_NAME: [skulk/v1/match.proto]
    RPC_RESPONSE_STANDARD_NAME: [skulk/v1/match.proto]
breaking:
  use: [FILE]
