# ops loads this into a Ruby service, so that its ready line is not held in a buffer.
$stdout.sync = true
