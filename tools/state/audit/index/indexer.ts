// A thread that brings the index up to date, for a server that must go on answering meanwhile.
import { workerData } from 'node:worker_threads'
import { withAuditLog } from '../log.js'

withAuditLog(workerData as string, (log) => log.table())
