// The steps of a generated job that are the same for every action.
import { ARTIFACT_FOLDER, artifactName } from '../../state/artifact.js'
import { UPLOAD_ARTIFACT } from './pins.js'

/** GitHub's Ubuntu lacks bubblewrap, and bars user namespaces. A team's own runner is left as it is. */
export const SANDBOX_STEP = {
  name: 'Set up the sandbox',
  if: "runner.os == 'Linux' && runner.environment == 'github-hosted'",
  run: [
    'sudo apt-get update -qq',
    'sudo apt-get install -y -qq bubblewrap',
    // With -e, an Ubuntu that is too old to have the restriction is no error.
    'sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0\n',
  ].join('\n'),
}

const RUN_ID = 'steps.ops.outputs.run-id'
const HAS_ARTIFACTS =
  "github.server_url == 'https://github.com' || endsWith(github.server_url, '.ghe.com')"

export function uploadStep(actionId: string): object {
  return {
    name: 'Keep the record',
    // Without a run's id, the folder could only be that of an earlier job on this runner.
    if: `always() && ${RUN_ID} && (${HAS_ARTIFACTS})`,
    'continue-on-error': true,
    uses: UPLOAD_ARTIFACT,
    with: {
      name: artifactName(actionId, `\${{ ${RUN_ID} }}`),
      path: ARTIFACT_FOLDER,
      'include-hidden-files': true,
    },
  }
}
