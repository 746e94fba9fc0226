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
    about: "Centres itself, and turns to max shadow when about to be seen.",
  },
  {
    value: "STRATEGY_SHADOW_CENTERING",
    name: "Centering",
    about: "Always heads deeper into its shadow.",
  },
  {
    value: "STRATEGY_MAX_SHADOW",
    name: "Max shadow",
    about: "When about to be seen, takes the widest safe way.",
  },
  {
    value: "STRATEGY_SIMPLE_GREEDY",
    name: "Greedy",
    about: "When about to be seen, goes to the nearest safe point.",
  },
  { value: "STRATEGY_STAND_STILL", name: "Stand still", about: "Never moves." },
];

export function strategyName(strategy: string): string {
  if (strategy === "STRATEGY_OPTIMAL") return "Optimal";
  return STRATEGIES.find(({ value }) => value === strategy)?.name ?? strategy;
}
