#include "tests/reference/explicit_flow.h"

#include <boost/graph/boykov_kolmogorov_max_flow.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <numeric>

namespace skulk::reference {
namespace {

using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property,
                                                 boost::no_property, boost::no_property, uint32_t>;
using Edge = Graph::edge_descriptor;

// Vertex v is entered at 2v and left at 2v + 1. The source and the sink come last.
template <typename Visit>
void ForEachArc(const LayeredGraph& layers, Visit visit) {
  for (uint32_t vertex = 0; vertex < layers.vertices; ++vertex) visit(2 * vertex, 2 * vertex + 1);
  for (const auto& [from, to] : layers.edges) visit(2 * from + 1, 2 * to);
  for (const uint32_t first : layers.firsts) visit(2 * layers.vertices, 2 * first);
  for (const uint32_t last : layers.lasts) visit(2 * last + 1, 2 * layers.vertices + 1);
}

}  // namespace

struct ExplicitFlow::Network {
  Graph graph;
  std::vector<int> capacities;
  std::vector<int> residuals;
  std::vector<Edge> reverses;
};

ExplicitFlow::ExplicitFlow(const LayeredGraph& layers) : network_(std::make_unique<Network>()) {
  const uint32_t nodes = 2 * layers.vertices + 2;
  std::vector<uint32_t> next(nodes + 1);
  ForEachArc(layers, [&](uint32_t from, uint32_t to) { ++next[from + 1], ++next[to + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<std::pair<uint32_t, uint32_t>> arcs(next.back());
  auto& [graph, capacities, residuals, reverses] = *network_;
  capacities.resize(arcs.size());
  residuals.resize(arcs.size());
  reverses.resize(arcs.size());
  ForEachArc(layers, [&](uint32_t from, uint32_t to) {
    const uint32_t forth = next[from]++;
    const uint32_t back = next[to]++;
    arcs[forth] = {from, to};
    arcs[back] = {to, from};
    network_->capacities[forth] = 1;
    network_->reverses[forth] = {to, back};
    network_->reverses[back] = {from, forth};
  });
  graph = Graph(boost::edges_are_sorted, arcs.begin(), arcs.end(), nodes, arcs.size());
}

ExplicitFlow::~ExplicitFlow() = default;

int ExplicitFlow::Solve() {
  auto& [graph, capacities, residuals, reverses] = *network_;
  const auto by_edge = [index = get(boost::edge_index, graph)](auto& values) {
    return boost::make_iterator_property_map(values.begin(), index);
  };
  const uint32_t nodes = num_vertices(graph);
  return boost::boykov_kolmogorov_max_flow(graph, by_edge(capacities), by_edge(residuals),
                                           by_edge(reverses), get(boost::vertex_index, graph),
                                           nodes - 2, nodes - 1);
}

}  // namespace skulk::reference
