// What `bundle.js` provides.

declare const WORKER_SCRIPT: string;

declare module "*.css";

declare module "*.md" {
  const text: string;
  export default text;
}
