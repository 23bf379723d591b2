package shell

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"coco/internal/disktest"
)

// home is a small home folder. Lines begin in its folder app.
type home string

// newHome makes the folder. No test runs a line in it: they are only read.
func newHome(t testing.TB) home {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := home(root)
	for _, name := range strings.Fields("app/.git/HEAD app/.env app/a.txt app/b.txt app/c.md app/src/x.go app/src/deep/y.go app/data/d.db " +
		"docs/letter.txt other/.git/HEAD other/lib/z.txt") {
		h.write(t, name, "text\n")
	}
	return h
}

func (h home) write(t testing.TB, name, content string) {
	file := filepath.Join(string(h), name)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (h home) surroundings() Surroundings {
	environment := map[string]string{"HOME": string(h), "OUT": "data", "USER": "me", "TMPDIR": filepath.Join(string(h), "tmp")}
	return Surroundings{Dir: filepath.Join(string(h), "app"), Getenv: func(name string) string { return environment[name] }}
}

// short names a path from app, from the home, or from the root.
func (h home) short(file string) string {
	for _, base := range [][2]string{{filepath.Join(string(h), "app"), ""}, {string(h), "~/"}} {
		if below, err := filepath.Rel(base[0], file); err == nil && !strings.HasPrefix(below, "..") {
			return strings.TrimSuffix(base[1]+filepath.ToSlash(below), "/.")
		}
	}
	return filepath.ToSlash(strings.TrimPrefix(file, filepath.VolumeName(file)))
}

// describe writes targets as "rm a, mv b>c, write src…". A line that is not spelled ends in " ?".
func (h home) describe(command Command) string {
	targets, spelled := command.Targets(context.Background(), h.surroundings())
	var words []string
	for _, target := range targets {
		word := [...]string{Mentioned: "name ", Written: "write ", Removed: "rm ", Moved: "mv "}[target.Use] + h.short(target.Path)
		if target.Use == Moved {
			word += ">" + h.short(target.To)
		}
		for mark, isSet := range map[string]bool{"(packed)": target.Packed, "…": target.Sweeps && !target.FollowsLinks, "…links": target.FollowsLinks} {
			if isSet {
				word += mark
			}
		}
		words = append(words, word)
	}
	described := strings.Join(slices.Compact(words), ", ")
	if !spelled {
		described += " ?"
	}
	return strings.TrimSpace(described)
}

func (h home) expect(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := h.describe(Parse(c[0])); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestWordsExpandAsInTheShell(t *testing.T) {
	newHome(t).expect(t, [][2]string{
		{`rm -rf ~/docs "$HOME/other" ${OUT}/d.db '~' ~me/x`, "rm ~/docs, rm ~/other, rm data/d.db, rm ~, rm ~/x"},
		{`rm ${NONE:-a.txt} ${OUT:+b.txt} "${NONE-c.md}"`, "rm a.txt, rm b.txt, rm c.md"},
		{`rm -rf $NONE/`, "rm /"},
		{`rm -rf "${NONE:?}"/*`, ""},
		{`set -eu; rm -rf "$NONE"/*`, ""},
		{`[ -n "$NONE" ] && rm -rf "$NONE/"; [[ -z $OUT ]] || rm -r $OUT`, "rm data"},
		{`d=src; e=$d/deep; rm -r "$e"`, "rm src/deep"},
		{`f="a.txt b.txt"; rm $f "$f"`, "rm a.txt, rm b.txt, rm a.txt b.txt"},
		{`files=(a.txt "b c"); files+=(*.md); rm "${files[@]}"`, "rm a.txt, rm b c, rm c.md"},
		{`f=src/x.go; rm ${f%.go}.o ${f##*/} ${f/x/z} ${f%%/*}`, "rm src/x.o, rm x.go, rm src/z.go, rm src"},
		{`rm {a,b}.txt f{08..10} ~/{docs,other/{a,b}}`, "rm a.txt, rm b.txt, rm f08, rm f09, rm f10, rm ~/docs, rm ~/other/a, rm ~/other/b"},
		{`rm *.txt "*.md" [!ab].m?`, "rm a.txt, rm b.txt, rm *.md, rm c.md"},
		{`rm -r .[a-f]* */`, "rm .env, rm data, rm src"},
		{`rm **/*.go ~/*/lib`, "rm src/deep/y.go, rm src/x.go, rm ~/other/lib"},
		{`shopt -s dotglob; rm *v`, "rm .env"},
		{`rm -r "$(pwd)/src" $PWD/data "$(dirname "$PWD")/docs" $(basename x/a.txt)`, "rm src, rm data, rm ~/docs, rm a.txt"},
		{`cd src && rm -r "$(git rev-parse --show-toplevel)/data"`, "rm data"},
		{`rm -r "src/$(./pick)" "$(./pick)"`, "rm src…, rm .… ?"},
		{`rm ~/docs/l$(date +%F).txt`, "rm ~/docs/letter.txt ?"},
		{`t=$(mktemp -d); cd $t; rm -rf $t`, "rm ~/tmp/tmp.XXXXXXXXXX1 ?"},
		{`rm $'a\x2etxt' b\.txt`, "rm a.txt, rm b.txt"},
		{`rm -r "$(realpath ../app/src)" ~+/a.txt $(echo -e 'b.txt\nc.md')`, "rm src, rm a.txt, rm b.txt, rm c.md"},
		{`rm [[:alpha:]].md ${OUT//a/o}`, "rm c.md, rm doto"},
		{`source missing.sh; rm -rf $NONE/`, "rm .… ?"},
	})
}

func TestControlFlowIsFollowed(t *testing.T) {
	newHome(t).expect(t, [][2]string{
		{`cd ~ && rm -rf docs`, "rm ~/docs"},
		{`cd; rm -r docs; cd -; rm a.txt`, "rm ~/docs, rm a.txt"},
		{`(cd src; rm x.go); rm a.txt`, "rm src/x.go, rm a.txt"},
		{`pushd src; rm x.go; popd; rm a.txt`, "rm src/x.go, rm a.txt"},
		{`cd missing; rm a.txt`, "rm missing/a.txt, rm a.txt"},
		{`cd missing && rm a.txt`, "rm missing/a.txt"},
		{`cd missing || exit 1; rm a.txt`, "rm missing/a.txt"},
		{`set -e; cd missing; rm a.txt`, "rm missing/a.txt"},
		{`mkdir -p new src; cd new; rm a.txt`, "write new, rm new/a.txt"},
		{`for f in *.txt; do mv "$f" "${f%.txt}.bak"; done`, "write a.bak, mv a.txt>a.bak, write b.bak, mv b.txt>b.bak"},
		{`for i in $(seq 2); do rm f$i; done`, "rm f1, rm f2"},
		{`if grep -q x a.txt; then d=src; else d=data; fi; rm -r $d`, "rm src, rm data"},
		{`case $OUT in a) rm a.txt;; *) rm b.txt;; esac`, "rm a.txt, rm b.txt"},
		{`wipe() { rm -rf "$1"; shift; rm "$@"; }; wipe ~/docs a.txt`, "rm ~/docs, rm a.txt"},
		{`for ((i = 0; i < 3; i++)); do rm src/$i; done`, "rm src… ?"},
		{`case $(./pick) in 1) d=1;; 2) d=2;; 3) d=3;; 4) d=4;; 5) d=5;; 6) d=6;; 7) d=7;; 8) cd src;; esac; rm "x/$d"`,
			"rm x, rm x/1, rm x/2, rm x/3, rm x/4, rm x/5, rm x/6, rm .… ?"},
		{`f() { f; }; f`, "?"},
		{`bash -lc 'cd src && rm "$1"' _ x.go`, "rm src/x.go"},
		{`D=src; sh -c 'rm -r $D/xy'; export D; sh -c 'rm -r $D/x'; D=data sh -c 'rm $D/x'`, "rm /xy, rm src/x, rm data/x"},
		{"bash <<EOF\nrm -r $OUT\nEOF", "rm data"},
		{`c="rm a.txt"; eval "$c"; $c`, "rm a.txt"},
		{`trap 'rm a.txt' EXIT`, "rm a.txt"},
		{`timeout 5 env -C src A=1 nice rm x.go; sudo -u me rm a.txt`, "rm src/x.go, rm a.txt ?"},
		{`echo a.txt b.txt | xargs rm`, "rm a.txt, rm b.txt"},
		{`ls ~/docs/*.txt | head -1 | xargs -I{} mv {} data`, "write data/letter.txt, mv ~/docs/letter.txt>data/letter.txt ?"},
		{`ls src | while read -r f; do rm -r "src/$f"; done`, "rm src/deep, rm src/x.go"},
		{`find ~/docs -type f -print0 | xargs -0 rm`, "rm ~/docs… ?"},
		{`while IFS= read -r f; do : > "$f"; done < <(find src)`, "write src… ?"},
		{`grep -rl old src | xargs sed -i s/old/new/`, "write src… ?"},
		{`find .. -mtime +3 -delete`, "rm ~… ?"},
		{`find .. -name '*.txt' -delete`, "rm a.txt, rm b.txt, rm ~/docs/letter.txt, rm ~/other/lib/z.txt"},
		{`find -L src -type f -delete`, "rm src…links ?"},
		{`find src data -exec sh -c 'rm "$1"' _ {} \;`, "rm src…, rm data… ?"},
		{`find src -execdir truncate -s0 {} +`, "write src… ?"},
		{`find src -exec grep x {} +`, ""},
		{`rm "unclosed ~/docs a.txt`, "write ~/docs, write a.txt ?"},
	})
}

func TestProgramsChangeTheirFiles(t *testing.T) {
	newHome(t).expect(t, [][2]string{
		{`cat a.txt; ls ~`, ""},
		{`echo x > a.txt 2>/dev/null; ls >> log 2>&1`, "write a.txt, write log"},
		{`cp a.txt b.txt src; cp a.txt new; cp -t data c.md`, "write src/a.txt, write src/b.txt, write new, write data/c.md"},
		{`cp -r src/. ~/docs; cp -rT src data`, "write ~/docs/deep, write ~/docs/x.go, write data"},
		{`mv src lib; mv a.txt data`, "write lib, mv src>lib, write data/a.txt, mv a.txt>data/a.txt"},
		{`mkdir new; mv a.txt new; rm -r new`, "write new, write new/a.txt, rm a.txt, rm new"},
		{`for f in a.txt b.txt; do mv $f ../one; done`, "write ~/one, write a.txt, mv b.txt>~/one"},
		{`mv src lib && echo > lib/x.go`, "write lib, mv src>lib, write lib/x.go, write src/x.go"},
		{`mv "src/$(./pick)" data; mv a.txt "$(./pick)/"`, "write data…, rm src…, write .…, rm a.txt ?"},
		{`install -d new src; ln -s ~/docs/letter.txt; ditto data ~/docs`, "write new, write letter.txt, write ~/docs/d.db"},
		{`ln -sf ~/docs/letter.txt a.txt`, "write a.txt"},
		{`sed -i.bak -e s/a/b/ a.txt; sed -ni '' 1p b.txt`, "write a.txt, write a.txt.bak, write b.txt"},
		{`perl -pi -e 's/a/b/' a.txt; awk -i inplace 1 b.txt`, "write a.txt, write b.txt ?"},
		{`chmod -x a.txt; chmod -R 600 src; dd if=/dev/zero of=b.txt`, "write a.txt, write src, write b.txt"},
		{`chmod 700 ~`, "name ~ ?"},
		{`rsync -a --delete src/ ~/docs`, "write ~/docs… ?"},
		{`rsync -a --exclude x src ~/docs; rsync -n src/ data; rsync src host:dir`, "write ~/docs/src"},
		{`gzip a.txt; xz -k b.txt; gzip -c c.md`, "write a.txt.gz, mv a.txt>a.txt.gz(packed), write b.txt.xz"},
		{`tar czf old.tgz src && rm -r src data`, "write old.tgz, mv src>old.tgz(packed), rm data"},
		{`tar czf old.tgz --exclude deep src && rm -r src`, "write old.tgz, rm src"},
		{`zip -rm old src`, "write old.zip, mv src>old.zip(packed)"},
		{`tar -xf old.tgz -C ~/docs; unzip -o a.zip; tar tf a.tar`, "write ~/docs…, write .… ?"},
		{`cd src; git reset --hard`, "write .… ?"},
		{`git -C ~/other/lib clean -fdx`, "write ~/other… ?"},
		{`git checkout HEAD -- a.txt; git restore -s main b.txt`, "write a.txt, write b.txt"},
		{`git mv a.txt src; git rm -q b.txt`, "write src/a.txt, mv a.txt>src/a.txt, rm b.txt"},
		{`git worktree remove --force ../other`, "rm ~/other ?"},
		{`git commit -am a.txt; git checkout -b new; git reset HEAD~`, "?"},
		{`git -C ../other branch -D old`, "name ~/other ?"},
		{`npx prettier --write src a.txt`, "write src…, write a.txt ?"},
		{`cargo fmt`, "write .… ?"},
		{`DB=sqlite:///data/d.db tool sync --to=$HOME/docs out.csv https://a.b/c.txt /`, "name ~/docs, name out.csv, name data/d.db ?"},
		{`cd ~/other && tool`, "name ~/other ?"},
	})
}

func TestLinksAreFollowedWhereTheSystemDoes(t *testing.T) {
	h := newHome(t)
	for link, to := range map[string]string{"app/shelf": "../other/lib", "app/note": "../docs/letter.txt", "app/loop": "loop"} {
		disktest.Symlink(t, to, filepath.Join(string(h), link))
	}
	h.expect(t, [][2]string{
		{`rm -rf shelf`, "rm shelf"},
		{`rm -rf shelf/`, "rm ~/other/lib"},
		{`rm -rf shelf/../.git`, "rm ~/other/.git"},
		{`echo > note`, "write note, write ~/docs/letter.txt"},
		{`echo > loop`, "write loop"},
	})
}
