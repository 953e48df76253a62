# shellcheck shell=bash
# Completes clgate's commands and options in bash, from the program's own help. Other words are file names.
_clgate() {
  local program=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} choices
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$program" --help | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p')"
  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --tier ]]; then
    choices="smoke gate nightly"
  elif [[ $word == -* ]]; then
    choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p')
  else
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _clgate clgate
