// Runs inside a network namespace: joins a port on its loopback to the model's socket outside,
// and starts the client. Usage: offline.js <socket> <port> <pid file> <program> [arguments]
import { spawn } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import process from 'node:process'
import { pipeline } from 'node:stream'

const [socket, port, pidFile, program, ...args] = process.argv.slice(2)

const bridge = createServer((inside) => pipeline(inside, connect(socket), inside, () => {}))
bridge.listen(Number(port), '127.0.0.1', () => {
  const client = spawn(program, args, { stdio: ['ignore', 'inherit', 'inherit'] })
  writeFileSync(pidFile, String(client.pid))
  client.on('exit', (code) => process.exit(code ?? 1))
})
