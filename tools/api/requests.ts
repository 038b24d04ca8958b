// Agents' calls that wait for a person. Each function takes the root, and none but `approveRequest` loads a script.
export type { CodeChange } from '../review/code-changes.js'
export { approveRequest, type Approval } from './requests/approve.js'
export { denyRequest, type Denial } from './requests/deny.js'
export { listRequests, type WaitingRequest } from './requests/find.js'
export { requirePerson } from './requests/person.js'
export { reviewRequest, type RequestReview } from './requests/review.js'
