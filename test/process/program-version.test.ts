import { expect, test } from 'vitest'
import { versionIn } from '../../tools/process/program-version.js'

test.each([
  ['go version go1.22.1 linux/amd64', '1.22.1'],
  ['go version go1.23rc1 darwin/arm64', '1.23.0'],
  ['Picked up JAVA_TOOL_OPTIONS: -Dv=1.2\nopenjdk version "17.0.9" 2023-10-17', '17.0.9'],
  ['openjdk version "21" 2023-09-19\nOpenJDK Runtime Environment (build 21+35-2513)', '21.0.0'],
  ['Terraform v1.6.0-beta2\non linux_amd64\n\nThe latest version is 1.9.0.', '1.6.0'],
  [
    'WARNING: This flag goes in 1.30.\nClient Version: v1.28.2\nKustomize Version: v5.0.4',
    '1.28.2',
  ],
  ['Docker version 17.03.1-ce, build c6d412e', '17.3.1'],
  ['GNU Make 4.3\nBuilt for x86_64-pc-linux-gnu', '4.3.0'],
  ['\nThis is perl 5, version 36, subversion 0 (v5.36.0)', '5.36.0'],
  ['ShellCheck - shell script analysis tool\r\nversion: 0.9.0\r\n', '0.9.0'],
  ['less 590 (GNU regular expressions)\nCopyright (C) 1984-2021', '590.0.0'],
  ['k6 - load tests\nv0.49.0', '0.49.0'],
  ['jq-1.6', '1.6.0'],
  ['tmux 3.3a', '3.3.0'],
  ['v7', '7.0.0'],
  ['usage: base64 [-d] file', undefined],
])('reads %j as %s', (printed, version) => {
  expect(versionIn(printed)).toBe(version)
})
