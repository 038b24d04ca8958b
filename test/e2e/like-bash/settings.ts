// Each setting is a bash function. It runs "$@" for the command $name, by $side, and leaves what it
// saw in the folder $seen.
export const SETTINGS = {
  terminal: `
    printf '\\033c'; tmux clear-history
    if [ -e "keys/$name" ]; then
      { until [[ $(tmux capture-pane -p) == *'?' ]]; do sleep 0.05; done
        # What is typed before ops takes the keyboard is echoed twice, as the manual says.
        until [ $side = bash ] || [[ $(stty -a < /dev/tty) == *-isig* ]]; do sleep 0.05; done
        xargs tmux send-keys < "keys/$name"; } &
    fi
    modes=$(stty -g)
    "$@"; echo $? > "$seen/status"
    [ "$(stty -g)" = "$modes" ] || echo 'The modes have changed.'
    # tmux answers this question only after it has drawn all that came before.
    read -rsd R -p $'\\033[6n'
    tmux capture-pane -p -e -J -S - > "$seen/stdout"`,
  pipe: `
    { cat input | "$@" 2>&3 3>&- | cat > "$seen/stdout"; echo \${PIPESTATUS[1]} > "$seen/status"
    } 3>&1 | cat > "$seen/stderr"`,
  file: `
    "$@" < input >> "$seen/stdout" 2>&1; echo $? > "$seen/status"`,
  hook: `
    hooks=(); [ $side = ops ] || hooks=(-c core.hooksPath=plain-hooks)
    touch "turn/$name"
    name=$name git "\${hooks[@]}" commit -q --allow-empty -m "$name" >> "$seen/stdout" 2>&1
    echo $? > "$seen/status"
    rm "turn/$name"`,
}

export type SettingName = keyof typeof SETTINGS

/** A script that runs each command named in its arguments twice, from the same files each time. */
export function driverOf(setting: SettingName): string {
  return `export SETTING=${setting} DEPLOY_TOKEN=plum-7731-orchard LANG=C.UTF-8
observe() {${SETTINGS[setting]}
}
for name; do
  for side in bash ops; do
    seen=seen/$SETTING/$name/$side
    mkdir -p "$seen"
    cp -R fixtures "work/$SETTING"
    if [ $side = ops ]; then observe node_modules/ops-as-code/bin/ops.js run --exit-code "$name"
    else observe bash "plain/$name"; fi
    mv "work/$SETTING" "$seen/files"
  done
done
touch "seen/$SETTING/done"
`
}
