# trustwatch for bash 3.2 and later. In ~/.bashrc: eval "$(trustwatch shell-init bash)"
if [[ $- == *i* ]]; then

__trustwatch_program=@PROGRAM@
__trustwatch_version=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))
: "${__trustwatch_answer:=0}" # the hook's exit status: 3 if the prompt need not ask, 4 if it must never
: "${__trustwatch_entry:=0}"  # the number of the newest line in the history that is not news
: "${__trustwatch_parts:=0}"  # how many commands of this line the DEBUG trap may still send
: "${__trustwatch_armed:=0}"  # 1 while the DEBUG trap stands in for PS0
: "${__trustwatch_trapped:=0}" "${__trustwatch_began:=0}" "${__trustwatch_dir:=}"

# Sends a command, or else the newest line in the history, and prints the answer. A pipe keeps it out of ps.
__trustwatch_send() {
	builtin local answer=3
	if [[ $__trustwatch_answer == 4 ]]; then
		answer=4
	elif [[ -x $__trustwatch_program ]]; then
		answer=0
		{
			builtin local text="${1-$(HISTTIMEFORMAT='' builtin history 1)}"
			(($#)) || text=${text#*[0-9][ *] }
			builtin printf '%s\0' "$text"
			builtin alias -p
		} 2>/dev/null | "$__trustwatch_program" shell-hook before "$$" bash ${2:+"$2"} >/dev/null || answer=$?
	fi
	builtin printf %d "$answer"
}

# Sets the caller's number to that of the newest line in the history.
__trustwatch_newest() {
	if ((__trustwatch_version >= 501 && !__trustwatch_armed)) && [[ -n ${HISTCMD-} ]]; then # it is one less in a trap
		number=$((HISTCMD - 1))
	else
		number=$(HISTTIMEFORMAT='' builtin history 1)
		number=${number#"${number%%[0-9]*}"}
		number=$((${number%%[!0-9]*} + 0))
	fi
}

# Sends the typed line, and prints arithmetic for its caller, since PS0 runs it in a subshell.
# A line that is kept out of the history is left to the DEBUG trap, which sees each command of it.
__trustwatch_line() {
	builtin local number
	__trustwatch_newest
	if ((number > __trustwatch_entry)); then
		builtin printf '__trustwatch_entry=%d,__trustwatch_parts=0,__trustwatch_answer=' "$number"
		__trustwatch_send
	else
		builtin printf '__trustwatch_parts=8'
	fi
	builtin printf ',__trustwatch_began=SECONDS,0'
}

__trustwatch_is_typed() {
	[[ -z ${COMP_LINE-}${READLINE_POINT-} && $BASH_SUBSHELL == 0 && $BASH_COMMAND != *__trustwatch_* &&
		" ${PROMPT_COMMAND[*]-} " != *[[:space:]\;]"$BASH_COMMAND"[[:space:]\;]* ]]
}

# The DEBUG trap. It returns the status that it found, for a trap that was there before.
__trustwatch_debug() {
	builtin local status=$? continues=
	((${#FUNCNAME[@]} > 1)) || __trustwatch_trapped=1
	if ((__trustwatch_armed || __trustwatch_parts)) && __trustwatch_is_typed; then
		if ((__trustwatch_armed)); then
			: "$(($(__trustwatch_line)))"
			__trustwatch_armed=0
		fi
		# What a function or a sourced file runs was not typed.
		if ((__trustwatch_parts && ${#FUNCNAME[@]} == 1)); then
			((__trustwatch_parts == 8)) || continues=--continues
			__trustwatch_parts=$((__trustwatch_parts - 1))
			__trustwatch_answer=$(__trustwatch_send "$BASH_COMMAND" "$continues")
			[[ -z $continues || $__trustwatch_answer == 4 ]] || __trustwatch_answer=0
		fi
	fi
	builtin return "$status"
}

# Puts our trap ahead of the one in $1, which is the output of `trap -p DEBUG`.
# It is one line, since bash-preexec 0.5 misreads a trap of several.
__trustwatch_trap() {
	builtin eval "builtin set -- $1"
	builtin trap -- '__trustwatch_debug "$_" && : "$_"; '"${3:-: \"\$_\"}" DEBUG
}
builtin declare -ft __trustwatch_trap

__trustwatch_prompt() {
	builtin local shown number answer=0
	builtin local ps0='${__trustwatch_nothing[$(($(__trustwatch_line)))]-}'
	__trustwatch_parts=0 __trustwatch_armed=0
	[[ $__trustwatch_answer != 4 ]] || builtin return 0
	if [[ $__trustwatch_answer != 3 || $PWD != "$__trustwatch_dir" ]] || ((SECONDS - __trustwatch_began > 1)); then
		if [[ -x $__trustwatch_program ]]; then
			shown=$("$__trustwatch_program" shell-hook prompt "$$" </dev/null) || answer=$?
			((answer)) || builtin export TRUSTWATCH_SHOWN="$shown"
		fi
	fi
	__trustwatch_answer=$((answer == 4 ? 4 : 0)) __trustwatch_dir=$PWD
	__trustwatch_newest
	__trustwatch_entry=$number
	if ((__trustwatch_version >= 404)) && builtin shopt -q promptvars; then
		[[ ${PS0-} == *"$ps0"* ]] || PS0=$ps0${PS0-}
	else
		PS0=${PS0-}
		PS0=${PS0/"$ps0"/}
		__trustwatch_armed=1
	fi
}

# Runs from PROMPT_COMMAND, and leaves $? and $_ to whatever follows it there.
# With the trace attribute, it sees the DEBUG trap of the top level.
__trustwatch_precmd() {
	builtin local status=$? trapped=$__trustwatch_trapped
	if ((${#FUNCNAME[@]} == 1)); then
		((trapped)) || __trustwatch_trap "$(builtin trap -p DEBUG)"
		__trustwatch_prompt
	elif [[ ${PROMPT_COMMAND[*]-} != *__trustwatch_precmd* ]]; then
		__trustwatch_install # a prompt has wrapped PROMPT_COMMAND, and its function hides that trap
		__trustwatch_prompt
	fi
	[[ $- != *e* ]] || status=0
	__trustwatch_trapped=0
	builtin return "$status"
}
builtin declare -ft __trustwatch_precmd

__trustwatch_install() {
	builtin local call='__trustwatch_precmd "$_"'
	if [[ ${PROMPT_COMMAND[*]-} == *__trustwatch_precmd* ]]; then
		builtin return 0
	elif [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
		PROMPT_COMMAND=$call$'\n'${PROMPT_COMMAND-} # bash-preexec has to come last
	else
		PROMPT_COMMAND=${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}$call
	fi
}

[[ -n $__trustwatch_dir ]] || builtin unset TRUSTWATCH_SHOWN # another shell's
__trustwatch_install

fi
