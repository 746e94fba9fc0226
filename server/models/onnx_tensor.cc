#include "server/models/onnx_tensor.h"

#include <bit>

#include "core/base/status.h"
#include "core/perception/limits.h"

namespace skulk {
namespace {

using onnx::TensorProto;

// Of an element. Zero unless it is a float of some precision.
size_t BytesOf(int type) {
  if (type == TensorProto::DOUBLE) return 8;
  if (type == TensorProto::FLOAT) return 4;
  return type == TensorProto::FLOAT16 || type == TensorProto::BFLOAT16 ? 2 : 0;
}

double FromBits(int type, uint64_t bits) {
  if (type == TensorProto::DOUBLE) return std::bit_cast<double>(bits);
  if (type == TensorProto::FLOAT16) {
    return static_cast<float>(std::bit_cast<Eigen::half>(static_cast<uint16_t>(bits)));
  }
  // A bfloat16 is the upper half of a float.
  return std::bit_cast<float>(
      static_cast<uint32_t>(type == TensorProto::FLOAT ? bits : bits << 16));
}

std::vector<double> ValuesOf(const TensorProto& tensor) {
  const int type = tensor.data_type();
  std::vector<double> values;
  if (tensor.has_raw_data()) {
    const std::string& bytes = tensor.raw_data();
    for (size_t end = BytesOf(type); end <= bytes.size(); end += BytesOf(type)) {
      uint64_t bits = 0;
      for (size_t i = 1; i <= BytesOf(type); ++i)
        bits = bits << 8 | static_cast<uint8_t>(bytes[end - i]);
      values.push_back(FromBits(type, bits));
    }
  } else if (type == TensorProto::FLOAT) {
    values.assign(tensor.float_data().begin(), tensor.float_data().end());
  } else if (type == TensorProto::DOUBLE) {
    values.assign(tensor.double_data().begin(), tensor.double_data().end());
  } else {
    for (const int32_t bits : tensor.int32_data()) values.push_back(FromBits(type, bits));
  }
  return values;
}

absl::StatusOr<Eigen::MatrixXd> Read(const TensorProto& tensor) {
  if (tensor.data_location() == TensorProto::EXTERNAL) {
    return InvalidArgument(
        "is external data, in another file; export the model as one file (in PyTorch, with "
        "external_data=False)");
  }
  if (BytesOf(tensor.data_type()) == 0) {
    return InvalidArgument("holds {}; give floats",
                           TensorProto::DataType_IsValid(tensor.data_type())
                               ? TensorProto::DataType_Name(tensor.data_type())
                               : "an unknown type");
  }
  const auto& sizes = tensor.dims();
  int64_t count = 1;
  for (int i = 0; i < sizes.size(); ++i) {
    if (sizes[i] < 1 || (sizes[i] > 1 && i + 2 < sizes.size())) {
      return InvalidArgument("is neither a matrix nor a list, for its axis {} has the size {}", i,
                             sizes[i]);
    }
    if (sizes[i] > kMaxParameters / count) {
      return TooLarge("has more than the limit of {} weights", kMaxParameters);
    }
    count *= sizes[i];
  }
  const std::vector<double> values = ValuesOf(tensor);
  if (std::ssize(values) != count) {
    return InvalidArgument("has {} values, but its shape needs {}", values.size(), count);
  }
  const int64_t columns = sizes.empty() ? 1 : sizes[sizes.size() - 1];
  Eigen::MatrixXd matrix =
      Eigen::MatrixXd::Map(values.data(), columns, count / columns).transpose();
  if (!matrix.allFinite()) return InvalidArgument("has a value that is not finite");
  return matrix;
}

}  // namespace

absl::StatusOr<Eigen::MatrixXd> MatrixOf(const TensorProto& tensor) {
  absl::StatusOr<Eigen::MatrixXd> matrix = Read(tensor);
  SKULK_RETURN_IF_ERROR(Within(fmt::format("tensor {} ", Quoted(tensor.name())), matrix.status()));
  return matrix;
}

}  // namespace skulk
