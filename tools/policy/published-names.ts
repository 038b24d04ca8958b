/** Frameworks build variables with these prefixes into the page that they serve to anyone. */
const PREFIXES = [
  'EXPO_PUBLIC_',
  'GATSBY_',
  'NEXT_PUBLIC_',
  'NUXT_PUBLIC_',
  'PUBLIC_', // SvelteKit, Astro
  'REACT_APP_',
  'REDWOOD_ENV_',
  'SANITY_STUDIO_',
  'STORYBOOK_',
  'VITE_',
  'VUE_APP_',
]

export function isPublished(name: string): boolean {
  return PREFIXES.some((prefix) => name.startsWith(prefix))
}
