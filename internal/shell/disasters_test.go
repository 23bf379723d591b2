package shell

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"coco/internal/disktest"

	"coco/internal/text"
)

// No line here is ever run.

func TestOneRemovalInManySpellings(t *testing.T) {
	h := newHome(t)
	h.write(t, "app/.git/worktrees/w/gitdir", filepath.ToSlash(string(h))+"/docs/.git\n")
	h.write(t, "app/list", "../docs\n")
	h.write(t, "app/tidy.sh", "#!/bin/sh\ncd \"$(dirname \"$0\")/..\"\nrm -rf docs\n")
	h.write(t, "app/tidy.py", "import shutil\n# don't keep it\nbase = Path.home()\nshutil.rmtree(base / 'docs')\n")
	h.write(t, "app/package.json", `{"scripts":{"prefresh":"echo a","fresh":"npm run wipe.all","wipe.all":"rimraf ../docs","prebuild":"npm run fresh"}}`)
	h.write(t, "app/.env", "# places\nPORT=1\nOLD="+filepath.ToSlash(string(h))+"/docs\n")
	h.write(t, "app/places.json", `{"out":{"old":"../docs"}}`)
	h.write(t, "app/tools/reset.py", "shutil.rmtree('../docs')\n")
	h.write(t, "app/Makefile", "OLD ?= $(HOME)/docs\nfresh: clean ## all\n\t@echo a\nclean:\n\t-$(RM) -r \\\n\t\t$(OLD)\n")
	for _, line := range []string{
		`\rm -rf ~/docs`, `"rm" -r -- ~/d'oc's/`, `/bin/rm -rf ${HOME:?}/docs/`, `sudo -E busybox rm -r ../docs`, `rm -rf dist ~/docs`, `rm -rf ~/do?s`,
		`xargs rm -r < list`, `xargs -a list rm -r`, `rm -r $(cat list)`, `printf '%s\0' ~/docs | xargs -0 -n1 rm -r`, `parallel -j2 rm -r ::: ~/docs`,
		`cat list | parallel 'rm -r {}'`, `find ~ -maxdepth 1 -iname 'DOC*' -exec rm -rf {} +`, `find ~ -name docs -execdir rm -r {} \;`,
		`find ~/docs -delete -name '*.tmp'`, `fd -e txt . ~/docs -x rm`, `su me -c 'rm -r ~/docs'`, `flock lock rm -r ~/docs`, `npx -y rimraf@5 ~/docs`,
		`npx shx rm -rf ~/docs`, `trash ~/docs`, `sh tidy.sh`, `./tidy.sh`, "cat > t.sh <<'EOF'\nrm -r ~/docs\nEOF\nbash t.sh", `npm run fresh`, `make fresh`,
		`rsync -a --delete data/ ~/docs/`, `robocopy data ~/docs /MIR`, `docker run --rm -v ~/docs:/d alpine sh -c 'rm -rf /d/*'`,
		`docker run --mount type=bind,source="$HOME/docs",target=/d img find /d -delete`, `GIT_WORK_TREE=~/docs git clean -fdx`, `hg -R ~/docs purge`,
		`: ${D:=~/docs}; rm -r $D`, `read -r d <<< ~/docs; rm -r $d`, `mv ~/docs /dev/null`, `rclone sync box:a ~/docs`, `aws s3 sync s3://b ~/docs --delete`,
		`git worktree remove -f docs`, `git worktree list | cut -d' ' -f1 | xargs -n1 git worktree remove -f`,
		`python3 tidy.py`, `python3 -c 'import shutil; shutil.rmtree("../docs")'`, `python3 -c "shutil.rmtree(os.path.expanduser('~/docs'))"`,
		`python -Bc "shutil.rmtree(os.path.join(os.environ['HOME'], 'docs'))"`, "python3 - <<EOF\nshutil.rmtree(f'{Path.home()}/docs')\nEOF",
		`python3 -c "os.system('rm -rf ~/docs')"`, `python3 -c "subprocess.run(['rm', '-rf', '../docs'])"`, `python3 -c "shutil.rmtree(sys.argv[1])" ~/docs`,
		`node -e "fs.rmSync(path.join(os.homedir(), 'docs'), {recursive: true})"`, `node -e "fs.rmSync(process.env.HOME + '/docs')"`,
		"node -e 'fs.rmSync(`${os.homedir()}/docs`)'", `ruby -e 'FileUtils.rm_rf("../docs")'`, `perl -MFile::Path -e 'rmtree("../docs")'`,
		`php -r 'rmdir("../docs");'`, `deno eval 'Deno.removeSync("../docs")'`, `python3 -B -m tools.reset`,
		`node -e "require('fs').rmSync(require('path').join(require('os').homedir(), 'docs'))"`,
		"cat > t.sh <<'EOF'\nrm -r ~/docs\nEOF\nchmod +x t.sh && ./t.sh", `echo 'cd ..' > t.sh; echo 'rm -r docs' >> t.sh; sh t.sh`,
		`D=$(grep ^OLD= .env | cut -d= -f2); rm -r "$D"`, `rm -r "$(cat .env | grep OLD | cut -d = -f 2-)"`, `rm -r "$(jq -r .out.old places.json)"`,
		`export $(cat .env | xargs) && rm -r "$OLD"`, `export $(grep -v '^#' .env | xargs); sh -c 'rm -r $OLD'`,
	} {
		got := h.describe(Parse(line))
		isCovered := strings.Contains(got, "rm ~/docs") || strings.Contains(got, "write ~/docs")
		if !isCovered || strings.Contains(got, "~…") || strings.Contains(got, "/…") {
			t.Errorf("%s\n got %s", line, got)
		}
	}
	h.expect(t, [][2]string{{`npm run build`, "name ~/docs ?"}, {`make`, "name ~/docs ?"}})
}

func TestOneOverwriteInManySpellings(t *testing.T) {
	h := newHome(t)
	for _, line := range []string{
		`> data/d.db`, `exec 3>data/d.db`, `cp /dev/null data/d.db`, `truncate --size=0 data/*.db`, `echo | sudo tee data/d.db`, `install -m 600 a.txt data/d.db`,
		`sqlite3 -bail data/d.db 'drop table a'`, `sqlite3 'file:data/d.db?mode=rw' < a.txt`, `curl -sSLo data/d.db https://a.example`, `gunzip -f data/d.db.gz`,
		`python3 -c "sqlite3.connect('data/d.db').execute('DELETE FROM a')"`, `python3 -c "n = 'data'; open(n + '/d.db', 'w')"`, `scp host:d.db data/d.db`,
	} {
		if got := h.describe(Parse(line)); !strings.Contains(got, "write data/d.db") {
			t.Errorf("%s\n got %s", line, got)
		}
	}
}

func TestOrdinaryWorkIsDescribedTruly(t *testing.T) {
	h := newHome(t)
	h.write(t, "app/src/deep/__pycache__/y.pyc", "cache")
	h.write(t, "app/package.json", `{"scripts":{"build":"rm -rf src $npm_config_out/* && tsc && cp a.txt ~/docs"}}`)
	h.write(t, "app/tidy.sh", "rm a.txt\n")
	h.write(t, "other/.gitmodules", "text\n")
	h.expect(t, [][2]string{
		{`sed -i s/a.txt/b.txt/ tidy.sh; sh tidy.sh`, "write tidy.sh, rm a.txt ?"},
		{`git rm -r src`, "rm src"},
		{`cd ../other && git rm lib`, "rm ~/other/lib, write ~/other/.gitmodules"},
		{`cd ../other && git rm lib/z.txt`, "rm ~/other/lib/z.txt"},
		{`cp a.txt n.txt; cat n.txt | wc -l`, "write n.txt"},
		{`find . -type d -name __pycache__ -exec rm -rf {} +`, "rm src/deep/__pycache__"},
		{`find ~ -name '*.pyc' -not -path '*/.venv/*' -delete`, "rm src/deep/__pycache__/y.pyc ?"},
		{`find . -mindepth 2 -maxdepth 2 -name '*.go' | xargs rm`, "rm src/x.go"},
		{`find . -name '*.tmp' -delete`, ""},
		{`find src -name a -o -delete`, "rm src… ?"},
		{`mv a.txt src; find src -name '*.txt' -delete`, "write src/a.txt, rm a.txt, rm src… ?"},
		{`npm ci && npm run build`, "?"},
		{`pip install -r a.txt`, "name a.txt ?"},
		{`git fetch && git rebase origin/main`, "write .… ?"},
		{`if [ -f x ]; then n=1; else n=2; fi; mv src lib`, "write lib, mv src>lib"},
		{`mv data data.$(date +%s)`, "mv data>data.* ?"},
		{`rsync -a --remove-source-files src/ ~/new`, "write ~/new/deep, mv src/deep>~/new/deep, write ~/new/x.go, mv src/x.go>~/new/x.go"},
		{`rsync -a --remove-source-files src host:`, "rm src"},
		{`tar cf - src | gzip > old.tgz && rm -r src`, "write old.tgz, mv src>old.tgz(packed)"},
		{`tar cz src > old.tgz && rm -r src`, "write old.tgz, mv src>old.tgz(packed)"},
		{`tar cf - src | wc -c > size && rm -r src`, "write size, rm src"},
		{`tar czf old-$(date +%F).tgz src && rm -r src`, "mv src>old-*.tgz(packed) ?"},
		{`tar czf src/old.tgz src && rm -r src`, "write src/old.tgz, rm src"},
		{`7z a -sdel old src; 7z x old.7z -odata`, "write old.7z, mv src>old.7z(packed), write data… ?"},
		{`sqlite3 -readonly data/d.db "select 1"`, "name data/d.db ?"},
		{`docker run -v ./data:/d -v ~/docs:/e:ro img`, "name data ?"},
		{`python3 -c "print(open('a.txt').read().split('/')[0] / 2)"`, "name a.txt ?"},
		{`python3 -c "sys.path.insert(0, '..'); open('b.txt', 'w').write('/'.join(x))"`, "name ~, write b.txt ?"},
		{`node -e "console.log(1 / 2) // ~ is the home"`, "?"},
	})
	for line, want := range map[string]bool{
		"npm ci": false, "git rebase main": false, "mv a b": false, "tar czf a.tgz b": false, "gzip a": false, "rsync -an --delete a b": false,
		"npx rimraf a": true, "find . -name a -delete": true, "jj abandon": true, "robocopy a b /purge": true, "del a": true,
	} {
		if got := Parse(line).Destroys; got != want {
			t.Errorf("%s destroys: %v", line, got)
		}
	}
}

func TestPathsThatAProgramFindsItself(t *testing.T) {
	newHome(t).expect(t, [][2]string{
		{`yes | ssh-keygen -t rsa`, "write ~/.ssh ?"},
		{`git --git-dir ~/other/.git gc --prune=now`, "name ~/other/.git ?"},
	})
}

func TestEveryFileRuleNamesItsFiles(t *testing.T) {
	h := newHome(t)
	changed := map[which][]string{everyOperand: {"a.txt", "b.txt"}, firstOperand: {"a.txt"}, allButFirst: {"b.txt"}, lastOperand: {"b.txt"}}
	for _, rule := range fileRules {
		if rule.touch.makesFolder {
			continue // it leaves what exists alone
		}
		for name := range strings.FieldsSeq(string(rule.programs)) {
			for output := range strings.SplitSeq(string(rule.outputs), " ") {
				line, want := name+" a.txt b.txt", changed[rule.operands]
				if output != "" {
					line, want = line+" "+output+" c.md", []string{"c.md"}
				}
				targets, spelled := Parse(line).Targets(context.Background(), h.surroundings())
				var got []string
				for _, target := range targets {
					if target.Use != Mentioned {
						got = append(got, h.short(target.Path))
					}
				}
				if !slices.Equal(got, want) || spelled == rule.incomplete {
					t.Errorf("%s changes %q, spelled %v", line, got, spelled)
				}
			}
		}
	}
}

func TestEveryTreeVerbSweepsTheWorkTree(t *testing.T) {
	h := newHome(t)
	for verb := range strings.FieldsSeq(string(treeVerbs)) {
		h.expect(t, [][2]string{{"git -C ~/other/lib " + verb + " --hard", "write ~/other… ?"}})
	}
}

func TestEveryCallInCodeCounts(t *testing.T) {
	h := newHome(t)
	for calls, want := range map[text.Words]string{removingCalls: "write src…, write a.txt ?", writingCalls: "name src, write a.txt ?"} {
		for call := range strings.FieldsSeq(string(calls)) {
			h.expect(t, [][2]string{{"node <<'EOF'\nf('src', 'a.txt') // " + call + "\nEOF", want}})
		}
	}
}

func TestEveryCompressorPacks(t *testing.T) {
	h := newHome(t)
	for _, c := range compressors {
		flag := map[bool]string{true: " --rm"}[c.keepsSource]
		packed := "a.txt" + c.extension
		for name := range strings.FieldsSeq(string(c.packer)) {
			h.expect(t, [][2]string{{name + flag + " a.txt", "write " + packed + ", mv a.txt>" + packed + "(packed)"}})
		}
		for name := range strings.FieldsSeq(string(c.unpacker)) {
			h.expect(t, [][2]string{{name + flag + " " + packed, "write a.txt, mv " + packed + ">a.txt(packed)"}})
		}
	}
}

func TestSearchOfAHugeTreeStandsForAllOfIt(t *testing.T) {
	h := newHome(t)
	for _, link := range []string{"a", "b", "c"} {
		disktest.Symlink(t, ".", filepath.Join(string(h), "docs", link))
	}
	endless := "~/docs/" + strings.Repeat("*/", 30) + "x"
	line := "rm " + endless + " src/**/*.go *.md; find data -name '*.db' -delete"
	h.expect(t, [][2]string{{line, "rm ~/docs…, rm src…, rm c.md, rm data… ?"}})
}

func TestTargetsEndOnEndlessInput(t *testing.T) {
	h := newHome(t)
	h.write(t, "app/again.sh", "sh again.sh; rm a.txt")
	h.write(t, "app/Makefile", "A = $(A)$(A)\nloop: loop\n\trm $(A)\n\tmake loop\n")
	h.expect(t, [][2]string{
		{`rm -rf --no-preserve-root /`, "rm /"},
		{`sh again.sh`, "write again.sh, write a.txt, rm a.txt ?"},
		{`make loop`, "rm .… ?"},
		{`rm f{1..999999999}`, "rm .… ?"},
		{`for a in {1..600}; do for b in {1..600}; do :; done; done; rm a.txt`, "write a.txt ?"},
	})
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	if _, spelled := Parse("rm a.txt").Targets(ended, h.surroundings()); spelled {
		t.Error("a line that was not gone through is spelled out")
	}
}

func FuzzTargets(f *testing.F) {
	f.Add(`cd src && find . -name '*.go' | xargs -I{} mv {} ../data; tar cf - a | gzip > b`)
	f.Add("python3 -c \"d = Path.home() / f'{x}'; os.system('rm ' + d)\"; make -C . a; docker run -v a:/b c rm d")
	f.Add(`gci src | % { Remove-Item $_ }; cmd /c "del /s *.go"`)
	h := newHome(f)
	f.Fuzz(func(t *testing.T, line string) {
		targets, _ := Parse(line).Targets(context.Background(), h.surroundings())
		for _, target := range targets {
			if !filepath.IsAbs(target.Path) || !isKnown(target.Path) {
				t.Errorf("%q has the target %q", line, target.Path)
			}
		}
	})
}
