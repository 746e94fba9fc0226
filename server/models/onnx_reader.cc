#include <absl/strings/str_join.h>

#include <map>
#include <set>

#include "core/base/status.h"
#include "core/perception/limits.h"
#include "server/models/onnx_file.h"
#include "server/models/onnx_tensor.h"

namespace skulk {
namespace {

using onnx::NodeProto;

enum class Role {
  kLinear,
  kAdd,
  kRelu,
  kSigmoid,
  kConstant,
  kIdentity,
  kCast,
  kTranspose,
  kReshape,  // Keeps the values in their order.
  kSizes,    // Works out a shape, as for x.view(x.size(0), -1).
};

std::optional<Role> RoleOf(const NodeProto& node) {
  using enum Role;
  static const std::map<std::string, Role> roles = {
      {"Gemm", kLinear},       {"MatMul", kLinear},       {"Add", kAdd},
      {"Relu", kRelu},         {"Sigmoid", kSigmoid},     {"Constant", kConstant},
      {"Cast", kCast},         {"Transpose", kTranspose}, {"Identity", kIdentity},
      {"Flatten", kReshape},   {"Reshape", kReshape},     {"Squeeze", kReshape},
      {"Unsqueeze", kReshape}, {"Shape", kSizes},         {"Gather", kSizes},
      {"Concat", kSizes}};
  const auto found = roles.find(node.op_type());
  if (found == roles.end() || (!node.domain().empty() && node.domain() != "ai.onnx"))
    return std::nullopt;
  return found->second;
}

absl::Status CheckOperators(const onnx::GraphProto& graph) {
  constexpr size_t kMostNamed = 8;
  if (graph.node_size() > kMaxModelNodes) {
    return TooLarge("the graph has {} nodes; the limit is {}", graph.node_size(), kMaxModelNodes);
  }
  std::set<std::string> unsupported;
  for (const NodeProto& node : graph.node()) {
    if (RoleOf(node) || unsupported.size() == kMostNamed) continue;
    unsupported.insert(Quoted((node.domain().empty() ? "" : node.domain() + ".") + node.op_type()));
  }
  if (unsupported.empty()) return absl::OkStatus();
  return InvalidArgument(
      "unsupported operator{} {}; a model is linear layers with a Relu between each two, and then "
      "a "
      "Sigmoid",
      unsupported.size() == 1 ? "" : "s", absl::StrJoin(unsupported, ", "));
}

// If it has none of that name, one whose every field is absent.
const onnx::AttributeProto& AttributeOf(const NodeProto& node, std::string_view name) {
  const auto found = std::ranges::find(node.attribute(), name, &onnx::AttributeProto::name);
  return found == node.attribute().end() ? onnx::AttributeProto::default_instance() : *found;
}

double FactorOf(const NodeProto& node, std::string_view name) {
  return AttributeOf(node, name).has_f() ? AttributeOf(node, name).f() : 1;
}

// Follows the cues through a graph, whose nodes ONNX lists in order. Shapes need no following: a
// product is only valid if the last axis is as long as the weights' first, and those lengths are
// checked.
class Chain {
 public:
  static absl::StatusOr<Network> Read(const onnx::GraphProto& graph) {
    Chain chain;
    SKULK_RETURN_IF_ERROR(chain.Begin(graph));
    for (int number = 1; const NodeProto& node : graph.node()) {
      SKULK_RETURN_IF_ERROR(
          Within(fmt::format("node {} ({}): ", number++, node.op_type()), chain.Take(node)));
    }
    if (graph.output_size() != 1) {
      return InvalidArgument("the graph has {} outputs; it must have one, the rate",
                             graph.output_size());
    }
    if (chain.stage_ != Stage::kRate || graph.output(0).name() != chain.head_) {
      return InvalidArgument(
          "the output must come from a Sigmoid, so that it is a rate from 0 to 1");
    }
    return Network::Checked(std::move(chain.layers_));
  }

 private:
  // What the head holds.
  enum class Stage { kInputs, kSums, kRate };

  // A value that does not depend on what the cues are.
  struct Constant {
    const onnx::TensorProto* tensor = nullptr;  // Null if it only serves as a shape.
    bool is_transposed = false;
  };

  absl::Status Begin(const onnx::GraphProto& graph) {
    for (const onnx::TensorProto& tensor : graph.initializer())
      constants_[tensor.name()] = {&tensor};
    int inputs = 0;
    for (const onnx::ValueInfoProto& input : graph.input()) {
      // Older exporters list the weights too.
      if (constants_.contains(input.name())) continue;
      ++inputs;
      head_ = input.name();
      const auto& sizes = input.type().tensor_type().shape().dim();
      if (!sizes.empty() && sizes.rbegin()->has_dim_value() &&
          sizes.rbegin()->dim_value() != kCueCount) {
        return InvalidArgument(
            "the input has rows of {}; it must have 3: distance, bearing and sight",
            sizes.rbegin()->dim_value());
      }
    }
    if (inputs == 1) return absl::OkStatus();
    return InvalidArgument("the graph has {} inputs; it must have one, the rows of cues", inputs);
  }

  absl::Status Take(const NodeProto& node) {
    if (node.output_size() != 1) return InvalidArgument("it must have one output");
    const Role role = RoleOf(node).value_or(Role::kSizes);
    const auto is_constant = [&](const std::string& name) { return constants_.contains(name); };
    if (node.op_type() == "Shape" || std::ranges::all_of(node.input(), is_constant)) {
      constants_[node.output(0)] = Folded(node, role);
      return absl::OkStatus();
    }
    const bool is_swapped = role == Role::kAdd && node.input_size() == 2 && node.input(1) == head_;
    if (node.input(is_swapped ? 1 : 0) != head_) {
      return InvalidArgument(
          "it does not take what the node before it gives; the graph must be one chain");
    }
    SKULK_RETURN_IF_ERROR(role == Role::kAdd ? AddBiases(node, is_swapped ? 0 : 1, 1)
                                             : Apply(node, role));
    head_ = node.output(0);
    return absl::OkStatus();
  }

  Constant Folded(const NodeProto& node, Role role) const {
    if (role == Role::kConstant && AttributeOf(node, "value").has_t()) {
      return {&AttributeOf(node, "value").t()};
    }
    const bool keeps_values = role == Role::kIdentity || role == Role::kTranspose ||
                              (role == Role::kCast && IsCastToFloats(node));
    if (!keeps_values || node.input_size() != 1) return {};
    Constant constant = constants_.at(node.input(0));
    if (role != Role::kTranspose) return constant;
    if (constant.tensor == nullptr || constant.tensor->dims_size() != 2) return {};
    const auto& order = AttributeOf(node, "perm").ints();
    constant.is_transposed ^= order.empty() || order[0] == 1;
    return constant;
  }

  static bool IsCastToFloats(const NodeProto& node) {
    const int64_t type = AttributeOf(node, "to").i();
    return type == onnx::TensorProto::FLOAT || type == onnx::TensorProto::DOUBLE;
  }

  absl::Status Apply(const NodeProto& node, Role role) {
    switch (role) {
      case Role::kLinear:
        return AddLayer(node);
      case Role::kRelu:
      case Role::kSigmoid:
        if (stage_ != Stage::kSums) return InvalidArgument("it must follow a linear layer");
        stage_ = role == Role::kRelu ? Stage::kInputs : Stage::kRate;
        return absl::OkStatus();
      case Role::kReshape:
        is_reshaped_ = true;
        return absl::OkStatus();
      case Role::kIdentity:
        return absl::OkStatus();
      case Role::kCast:
        return IsCastToFloats(node)
                   ? absl::OkStatus()
                   : InvalidArgument("only a cast to floats or doubles is supported");
      default:
        return InvalidArgument("this operator is supported on constants, but not on the cues");
    }
  }

  absl::Status AddLayer(const NodeProto& node) {
    if (stage_ == Stage::kRate) return InvalidArgument("only the last layer may have a Sigmoid");
    if (stage_ == Stage::kSums)
      return InvalidArgument("a Relu must come between two linear layers");
    if (AttributeOf(node, "transA").i() != 0) return InvalidArgument("transA is not supported");
    if (std::ssize(layers_) == kMaxLayers)
      return TooLarge("it is past the limit of {} layers", kMaxLayers);
    SKULK_ASSIGN_OR_RETURN(Eigen::MatrixXd weights, OperandOf(node, 1));
    // A list on the right of a product is a column.
    const bool is_list = constants_.at(node.input(1)).tensor->dims_size() == 1;
    if (AttributeOf(node, "transB").i() == 0 && !is_list) weights.transposeInPlace();
    layers_.push_back(
        {(weights * FactorOf(node, "alpha")).cast<float>(), Eigen::VectorXf::Zero(weights.rows())});
    stage_ = Stage::kSums;
    is_reshaped_ = false;
    if (node.input_size() < 3 || node.input(2).empty()) return absl::OkStatus();
    return AddBiases(node, 2, FactorOf(node, "beta"));
  }

  absl::Status AddBiases(const NodeProto& node, int operand, double factor) {
    if (stage_ != Stage::kSums) return InvalidArgument("it must follow a linear layer");
    SKULK_ASSIGN_OR_RETURN(const Eigen::MatrixXd given, OperandOf(node, operand));
    Eigen::VectorXf& biases = layers_.back().biases;
    if (given.size() > 1 && (given.rows() > 1 || given.cols() != biases.size() || is_reshaped_)) {
      return InvalidArgument("its {} x {} biases do not fit a layer of {} units", given.rows(),
                             given.cols(), biases.size());
    }
    for (Eigen::Index i = 0; i < biases.size(); ++i) {
      biases[i] += static_cast<float>(factor * given(0, i % given.cols()));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Eigen::MatrixXd> OperandOf(const NodeProto& node, int operand) const {
    const auto found =
        operand < node.input_size() ? constants_.find(node.input(operand)) : constants_.end();
    if (found == constants_.end() || found->second.tensor == nullptr) {
      return InvalidArgument("its input {} must be a tensor that is stored in the file",
                             operand + 1);
    }
    SKULK_ASSIGN_OR_RETURN(Eigen::MatrixXd matrix, MatrixOf(*found->second.tensor));
    if (found->second.is_transposed) matrix.transposeInPlace();
    return matrix;
  }

  std::map<std::string, Constant> constants_;
  std::string head_;  // The name of the latest value that is made from the cues.
  Stage stage_ = Stage::kInputs;
  bool is_reshaped_ = false;  // Since the latest product.
  std::vector<Network::Layer> layers_;
};

}  // namespace

absl::StatusOr<Network> ReadOnnx(std::string_view bytes) {
  if (bytes.empty()) return InvalidArgument("the file is empty");
  if (std::ssize(bytes) > kMaxModelFileBytes) {
    return TooLarge("the file is larger than the limit of {} MiB", kMaxModelFileBytes >> 20);
  }
  if (bytes.starts_with("PK\3\4")) {
    return InvalidArgument("this is a zip file, as torch.save writes; use torch.onnx.export");
  }
  onnx::ModelProto model;
  // The operator sets come after the graph, so a file that is cut between the two lacks them.
  if (!model.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) || !model.has_graph() ||
      model.opset_import().empty()) {
    return InvalidArgument("the file is not ONNX, or is cut short");
  }
  SKULK_RETURN_IF_ERROR(CheckOperators(model.graph()));
  return Chain::Read(model.graph());
}

}  // namespace skulk
