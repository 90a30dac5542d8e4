# shellcheck shell=bash
# Bash completion for exrink. Options and looks come from the program itself, so they cannot fall out of date.

_exrink_looks() { "$1" looks 2>/dev/null | awk '/^ *[a-z]/ { print $1 }'; }

_exrink() {
  local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices=""
  if ((COMP_CWORD == 1)); then
    choices="draw preview inspect compare looks --help --version"
  elif [[ $word == -* ]]; then
    choices=$("$program" "$command" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]*' | sort -u)
  elif [[ $previous == --look || $command == looks ]]; then
    choices=$(_exrink_looks "$program")
  elif [[ $previous == --metric ]]; then
    choices="exact noise flip"
  elif [[ $command =~ ^(draw|preview)$ && $previous != -* && $previous != = && -n $word ]] && ((COMP_CWORD > 2)); then
    choices="edges outline glow ghost"
  fi
  # With no match, the shell falls back on file names.
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _exrink exrink
