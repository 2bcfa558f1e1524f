package whole

import (
	"strings"
	"testing"
)

const shipped = `
ship() {
	task $1
	printf 'repos:\n- repo: local\n  hooks:\n  - {id: x, name: x, language: system, entry: touch %s}\n' "$MARKER" \
		>$1/.pre-commit-config.yaml
}
`

func TestCargoVendor(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(shipped + `ship ../dep; echo 'pub fn f() {}' | put ../dep/src/lib.rs
			printf '[package]\nname = "dep"\nversion = "1.0.0"\ninclude = ["**", ".vscode/*"]\n' >../dep/Cargo.toml
			repo ../dep
			echo 'extern crate dep;' | put shop/src/lib.rs
			printf '[package]\nname = "shop"\nversion = "1.0.0"\n[dependencies]\ndep = {git = "file://%s"}\n' ~/dep \
				>shop/Cargo.toml
			repo shop; cd shop; cargo vendor | put .cargo/config.toml; rm -r vendor`)
		w.start()
		repeat(w, `cd shop; rm -rf vendor; cargo vendor -q --offline; test -f vendor/dep/.pre-commit-config.yaml`)
		w.sh(`cd shop; cargo build -q --offline`)
		w.pending(".")
	}, "cargo")
}

func TestGoModVendor(t *testing.T) {
	withControl(t, func(w *world) {
		w.Env = append(w.Env, "GOPROXY=file://"+w.Path("proxy"), "GOSUMDB=off", "GOFLAGS=-modcacherw", "GOTOOLCHAIN=local")
		w.sh(shipped + `dep=example.invalid/dep; served=~/proxy/$dep/@v
			ship ../$dep@v1.0.0; echo 'package dep' >../$dep@v1.0.0/dep.go
			echo "module $dep" | put $served/v1.0.0.mod; echo v1.0.0 >$served/list
			echo '{"Version": "v1.0.0"}' >$served/v1.0.0.info
			repo ../$dep@v1.0.0; git -C ../$dep@v1.0.0 archive --prefix=$dep@v1.0.0/ -o $served/v1.0.0.zip HEAD
			printf 'package shop\nimport _ "%s"\n' $dep | put shop/shop.go
			printf 'module shop\ngo 1.21\nrequire %s v1.0.0\n' $dep >shop/go.mod
			repo shop; cd shop; go mod tidy`)
		w.start()
		repeat(w, `cd shop; go mod vendor; test -f vendor/example.invalid/dep/.pre-commit-config.yaml`)
		w.sh(`cd shop; go build`)
		w.pending(".")
	}, "go")
}

func TestABuildsOwnClone(t *testing.T) {
	withControl(t, func(w *world) {
		const clone = "shop/build/_deps/dep-src"
		w.sh(shipped + `ship ../dep; repo ../dep; echo build | put shop/.gitignore; repo shop`)
		w.start()
		repeat(w, `rm -rf shop/build; git clone -q ../dep `+clone+`; cd `+clone+`; clean`)
		w.pending(".")
		if !w.guarded {
			return
		}
		w.trustwatch("check", "code/shop")
		checked := w.Try("trustwatch", "check", "code/"+clone)
		if checked.Status == 0 || !strings.Contains(checked.Stdout+checked.Stderr, "tasks.json") {
			w.fatal("check on the folder itself gave %+v", checked)
		}
		w.sh(`trustwatch check --json $1 | grep -o '^{"id":"[^"]*' | cut -c8- | xargs trustwatch allow`, clone)
		w.trustwatch("check", "code/"+clone)
	})
}

func TestATaskOutsideThoseTreesIsQuarantinedAtAnyDepth(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`repo shop; repo examples/app; repo vendor`)
		w.start()
		for _, dir := range []string{
			"new", "shop/a", "shop/a/b/c/d/e/f/g/h/i/j", "shop/build", "shop/vendors/x", "shop/my-examples/x",
			"examples/app", "examples/app/web", "vendor",
		} {
			w.sh(`task $1`, dir)
			w.stops(`open_folder $1`, dir)
		}
	})
}
