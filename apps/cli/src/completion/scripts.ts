export type Shell = keyof typeof SCRIPTS

// Each script hands the line to `mcpmoor completion SHELL --line` and reads the answer as lines. None evaluates it,
// as `compgen -W` would: a repository chooses the names of servers, and a server those of its tools.
export const SCRIPTS = {
  bash: `_mcpmoor() {
  local line paths=
  COMPREPLY=()
  while IFS= read -r line; do
    if [[ -z $paths ]]; then paths=$line; else COMPREPLY+=("$line"); fi
  done < <(command mcpmoor completion bash --line="\${COMP_LINE:0:COMP_POINT}" --breaks="$COMP_WORDBREAKS" 2>/dev/null)
  [[ \${COMPREPLY[0]} == *[=.] ]] && compopt -o nospace 2>/dev/null
  case $paths in
    file) compopt -o default 2>/dev/null ;;
    folder) compopt -o dirnames 2>/dev/null ;;
  esac
  return 0
}
complete -F _mcpmoor mcpmoor
`,
  zsh: `#compdef mcpmoor
_mcpmoor() {
  local -a lines
  lines=("\${(@f)$(command mcpmoor completion zsh --line="\${words[1,CURRENT-1]} $QIPREFIX$PREFIX" 2>/dev/null)}")
  local paths=$lines[1]
  shift lines
  local -a keys=(\${(M)lines:#([^-]*[=.]|[^-]*[=.]:*)})
  lines=(\${lines:|keys})
  _describe mcpmoor lines -- keys -S '' && return
  [[ $paths == (file|folder) ]] || return
  compset -P '--*='
  if [[ $paths == file ]]; then _files; else _files -/; fi
}
if [[ $funcstack[1] == _mcpmoor ]]; then _mcpmoor "$@"; else compdef _mcpmoor mcpmoor; fi
`,
  fish: `function __mcpmoor_complete
    set -l line (commandline -cp | string collect)
    set -l lines (command mcpmoor completion fish --line="$line" 2>/dev/null)
    string join -- \\n $lines[2..]
    switch "$lines[1]"
        case file
            __fish_complete_path (commandline -ct)
        case folder
            __fish_complete_directories (commandline -ct)
    end
end
complete -c mcpmoor -f -a '(__mcpmoor_complete)'
`,
}
