// esbuild bundles level files as their text.

declare module "*.json" {
  const text: string;
  export default text;
}

declare module "*.txt" {
  const text: string;
  export default text;
}
