// Programs that a machine has for all its projects, and where their makers say how to install them.
import type { Requirement } from '../define/action.js'

const PAGES: Record<string, string> = {
  age: 'https://age-encryption.org',
  aws: 'https://aws.amazon.com/cli/',
  az: 'https://learn.microsoft.com/cli/azure/install-azure-cli',
  bun: 'https://bun.sh',
  cargo: 'https://rustup.rs',
  cmake: 'https://cmake.org/download/',
  curl: 'https://curl.se/download.html',
  deno: 'https://deno.com',
  docker: 'https://docs.docker.com/get-docker/',
  'docker-compose': 'https://docs.docker.com/compose/install/',
  dotnet: 'https://dotnet.microsoft.com/download',
  gcloud: 'https://cloud.google.com/sdk/docs/install',
  gh: 'https://cli.github.com',
  git: 'https://git-scm.com/downloads',
  go: 'https://go.dev/doc/install',
  gradle: 'https://gradle.org/install/',
  helm: 'https://helm.sh/docs/intro/install/',
  java: 'https://adoptium.net',
  jq: 'https://jqlang.org/download/',
  just: 'https://just.systems',
  kubectl: 'https://kubernetes.io/docs/tasks/tools/',
  make: 'https://www.gnu.org/software/make/',
  mise: 'https://mise.jdx.dev',
  mvn: 'https://maven.apache.org/install.html',
  node: 'https://nodejs.org',
  npm: 'https://nodejs.org',
  op: 'https://developer.1password.com/docs/cli/get-started/',
  pnpm: 'https://pnpm.io/installation',
  podman: 'https://podman.io/docs/installation',
  'pre-commit': 'https://pre-commit.com',
  psql: 'https://www.postgresql.org/download/',
  python: 'https://www.python.org/downloads/',
  python3: 'https://www.python.org/downloads/',
  ruby: 'https://www.ruby-lang.org/en/documentation/installation/',
  rustc: 'https://rustup.rs',
  task: 'https://taskfile.dev',
  terraform: 'https://developer.hashicorp.com/terraform/install',
  tofu: 'https://opentofu.org/docs/intro/install/',
  uv: 'https://docs.astral.sh/uv/',
  vault: 'https://developer.hashicorp.com/vault/install',
}

export function installPageOf(command: string): string | undefined {
  return Object.hasOwn(PAGES, command) ? PAGES[command] : undefined
}

/** The script's own hint, else the page of a well-known program. */
export function howToGet({ command, hint }: Requirement): string | undefined {
  return hint ?? installPageOf(command)
}
