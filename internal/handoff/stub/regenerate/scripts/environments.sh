# environments COMMAND... makes a virtual environment with each kind of path and
# prompt, and keeps the stubs in it.
environments() {
	run=0
	for path in "$NAME" "$NAME spaced/$NAME"; do
		for prompt in "" "$NAME" "$NAME spaced"; do
			"$@" ${prompt:+--prompt "$prompt"} "$PWD/$path"
			run=$((run + 1))
			mkdir "$OUT/$run"
			find "$path" \( -iname 'activate*' -o -name '_virtualenv.p*' \) -type f -exec cp {} "$OUT/$run" \;
			rm -r "$path"
		done
	done
}
