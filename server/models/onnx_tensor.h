#pragma once

#include <absl/status/statusor.h>
#include <onnx/onnx_pb.h>

#include <Eigen/Core>

namespace skulk {

// A tensor of floats of any precision, whose sizes are all 1 but for the last two. A list is one
// row. Errors begin with its name.
absl::StatusOr<Eigen::MatrixXd> MatrixOf(const onnx::TensorProto& tensor);

}  // namespace skulk
