# trustwatch for fish. In ~/.config/fish/config.fish: trustwatch shell-init fish | source
if status is-interactive
    set -g __trustwatch_program @PROGRAM@
    if not set -q __trustwatch_answer
        set -g __trustwatch_answer 0 # the hook's exit status: 3 if the prompt need not ask, 4 if it must never
        set -e TRUSTWATCH_SHOWN # another shell's
    end

    # Prints the aliases among a line's words as bash would. In fish they are functions with a telling description.
    function __trustwatch_aliases
        for word in (string match -ar '(?:^|(?<=[\s;|&(]))\w[\w.-]*' -- $argv[1])[1..50]
            functions -q -- $word; or continue
            set -l body (string replace -rf '^alias \S+?[= ]' '' -- (functions -Dv -- $word)[5])
            and printf "alias %s='%s';\n" $word (string replace -a "'" "'\\''" -- $body)
        end
    end

    # A pipe keeps the line out of ps.
    function __trustwatch_preexec --on-event fish_preexec
        test $__trustwatch_answer != 4; and test -x $__trustwatch_program; or return 0
        set -l aliases (__trustwatch_aliases $argv[1])
        printf '%s\0%s' $argv[1] "$aliases" |
            $__trustwatch_program shell-hook before $fish_pid fish >/dev/null
        set -g __trustwatch_answer $status
    end

    function __trustwatch_prompt --on-event fish_prompt
        test $__trustwatch_answer != 4; and test -x $__trustwatch_program; or return 0
        set -l answer 0
        if test $__trustwatch_answer != 3; or test "$PWD" != "$__trustwatch_dir"; or test "0$CMD_DURATION" -gt 1000
            set -l shown ($__trustwatch_program shell-hook prompt $fish_pid </dev/null)
            set answer $status
            test $answer = 0; and set -gx TRUSTWATCH_SHOWN "$shown"
        end
        test $answer = 4; or set answer 0
        set -g __trustwatch_answer $answer
        set -g __trustwatch_dir $PWD
    end
end
