# trustwatch for zsh. In ~/.zshrc: eval "$(trustwatch shell-init zsh)"
if [[ -o interactive ]]; then

typeset -g __trustwatch_program=@PROGRAM@
typeset -gi __trustwatch_answer # the hook's exit status: 3 if the prompt need not ask, 4 if it must never
typeset -gi __trustwatch_began
(( ${+__trustwatch_dir} )) || unset TRUSTWATCH_SHOWN # another shell's
typeset -g __trustwatch_dir=${__trustwatch_dir-}

# $3 is the whole line with its aliases expanded. A pipe keeps it out of ps.
__trustwatch_preexec() {
	builtin emulate -L zsh
	[[ $__trustwatch_answer != 4 && -x $__trustwatch_program ]] || return 0
	__trustwatch_answer=0
	builtin print -rn -- "$3" | "$__trustwatch_program" shell-hook before $$ zsh >/dev/null || __trustwatch_answer=$?
	__trustwatch_began=$SECONDS
}

__trustwatch_precmd() {
	builtin emulate -L zsh
	local shown answer=0
	[[ $__trustwatch_answer != 4 && -x $__trustwatch_program ]] || return 0
	if [[ $__trustwatch_answer != 3 || $PWD != "$__trustwatch_dir" ]] || (( SECONDS - __trustwatch_began > 1 )); then
		shown=$("$__trustwatch_program" shell-hook prompt $$ </dev/null) || answer=$?
		(( answer )) || export TRUSTWATCH_SHOWN=$shown
	fi
	__trustwatch_answer=$(( answer == 4 ? 4 : 0 )) __trustwatch_dir=$PWD
}

autoload -Uz add-zsh-hook
add-zsh-hook preexec __trustwatch_preexec
add-zsh-hook precmd __trustwatch_precmd

fi
