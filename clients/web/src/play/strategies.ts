/** Those that need no knowledge of the patrol. */
export const STRATEGIES = [
  {
    value: "STRATEGY_LOOKAHEAD",
    name: "Lookahead",
    about: "Plans against where the guard may go.",
  },
  {
    value: "STRATEGY_HYBRID",
    name: "Hybrid",
    about: "Centering, or max shadow when in danger.",
  },
  {
    value: "STRATEGY_SHADOW_CENTERING",
    name: "Centering",
    about: "Always heads deeper into its shadow.",
  },
  {
    value: "STRATEGY_MAX_SHADOW",
    name: "Max shadow",
    about: "In danger, takes the widest safe way.",
  },
  {
    value: "STRATEGY_SIMPLE_GREEDY",
    name: "Greedy",
    about: "In danger, goes to the nearest safe point.",
  },
  { value: "STRATEGY_STAND_STILL", name: "Stand still", about: "Never moves." },
];

export function strategyName(strategy: string): string {
  if (strategy === "STRATEGY_OPTIMAL") return "Optimal";
  return STRATEGIES.find(({ value }) => value === strategy)?.name ?? strategy;
}
