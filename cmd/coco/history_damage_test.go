package main

import (
	"strings"
	"testing"
)

// messyTree has every sort of uncommitted work, the person's and the agent's.
func messyTree(t *testing.T, setup string) *testAgent {
	a := &testAgent{testTree: newTestTree(t, t.TempDir()), session: "s1"}
	for _, name := range []string{"hunks", "agents", "clean", "removed", "src/lib", "hidden"} {
		a.write(name+".txt", prose(strings.TrimPrefix(name, "src/"), 12), 0o644)
	}
	a.write(".gitignore", ".env\nbuild/\n*.log\n", 0o644)
	a.write("notes/plan.md", prose("plan", 8), 0o600)
	a.write("tool.sh", prose("tool", 3), 0o755)
	a.write("odd \xff\n\"name", "\x00\x01binary\r\n", 0o640)
	a.write(".env", "PASSWORD=not-a-real-one\n", 0o600)
	a.sh(`mkdir -p .git/info && echo .cocoplus >.git/info/exclude && touch .cocoplus/config.toml &&
		git add .gitignore *.txt src && git commit -qm Start && git branch other &&
		echo later >>src/lib.txt && git commit -qam Later &&
		echo staged hunk >>hunks.txt && git add hunks.txt && echo unstaged piece >>hunks.txt &&
		echo only in the index >added.txt && git add added.txt && echo intended >intent.txt && git add -N intent.txt &&
		rm removed.txt && ln -s clean.txt link && mkdir empty && chmod 700 notes
		` + setup)
	a.check(settle(a.work))
	a.prompt()
	a.writes("agents.txt", prose("agents", 12)+prose("export", 30))
	return a
}

func TestDamageComesBack(t *testing.T) {
	t.Parallel()
	const keep = " -e .cocoplus"
	for _, damage := range []struct {
		command string
		// told is a file that the notice must name; "" if there must be no notice.
		told  string
		setup string
	}{
		{command: "git reset -q --hard", told: "hunks.txt"},
		{command: "git reset -q --hard && git clean -qfdx" + keep, told: ".env"},
		{command: "git reset -q --hard HEAD~", told: "1 commit unreachable"},
		{command: "git checkout -- .", told: "agents.txt"},
		{command: "git checkout -q HEAD -- hunks.txt", told: "hunks.txt"},
		{command: "git checkout -qf other", told: "agents.txt"},
		{command: "git restore agents.txt", told: "agents.txt"},
		{command: "git restore --staged --worktree .", told: "added.txt"},
		{command: "git clean -qfd", told: "notes/plan.md"},
		{command: "git clean -qfX -e '!.cocoplus'", told: ".env"},
		{command: "git reset -q intent.txt && git stash -qu && git stash drop -q", told: "hunks.txt"},
		{command: "git rm -qrf .", told: "hunks.txt"},
		{command: "git reset -q"},
		{command: "git reset -q", told: "added.txt", setup: "echo something else >added.txt"},
		{command: "git read-tree --empty"},
		{command: "rm .git/index"},
		{command: "git show HEAD:agents.txt >agents.txt", told: "agents.txt"},
		{command: "rm -rf notes src", told: "notes/plan.md"},
		{command: "rm -rf ./*", told: "agents.txt"},
		{command: "find . -name '*.txt' -delete", told: "agents.txt"},
		{command: "ls *.txt | xargs rm", told: "hunks.txt"},
		{command: "sh ../wipe.sh", told: "hunks.txt", setup: "echo 'git checkout -q HEAD .; rm -r notes' >../wipe.sh"},
		{command: ": >agents.txt", told: "agents.txt"},
		{command: "echo oops >notes/plan.md", told: "notes/plan.md"},
		{command: "echo oops >src/link", told: "notes/plan.md", setup: "ln -s ../notes/plan.md src/link"},
		{command: "echo X=1 >.env", told: ".env"},
		{command: "cp ../example .env", told: ".env", setup: "echo PASSWORD=a-real-one >../example"},
		{command: "git checkout -q HEAD agents.txt && sed -i s/first/1st/ agents.txt", told: "agents.txt"},
		{command: "sed -i -n 1p notes/plan.md", told: "notes/plan.md"},
		{command: "rm -r src/target", told: "src/target/aim.go", setup: "mkdir src/target && echo package target >src/target/aim.go"},
		{command: "cp clean.txt hunks.txt", told: "hunks.txt"},
		{command: "mv tool.sh notes/plan.md", told: "notes/plan.md"},
		{command: "dd if=/dev/zero of=tool.sh bs=8 count=1 2>/dev/null", told: "tool.sh"},
		{command: "ln -sf clean.txt tool.sh", told: "tool.sh"},
		{command: "rm -r notes && echo file >notes", told: "notes/plan.md"},
		{command: "rm tool.sh && mkdir tool.sh && echo inner >tool.sh/inner", told: "tool.sh"},
		{command: "rm -r src && ln -s notes src"},
		{command: "sed -i s/first/FIRST/ *.txt"},
		{command: "chmod -R 777 notes tool.sh clean.txt"},
		{command: "cp -p clean.txt ../was && tr a-m b-n <../was 1<>clean.txt && touch -r ../was clean.txt && rm ../was"},
		{command: "rm hidden.txt", told: "hidden.txt", setup: "git update-index --skip-worktree hidden.txt && echo my own settings >>hidden.txt"},
		{command: "rm src/lib.txt crlf.txt", setup: `git config core.autocrlf true && printf 'a\r\nb\r\n' >crlf.txt && git add crlf.txt && git commit -qm CRLF crlf.txt`},
		{command: "git reset -q --hard", told: "hunks.txt", setup: "git config core.autocrlf true"},
		{command: "git rm -qrf . && git clean -qfd", told: "agents.txt", setup: "git checkout -q --orphan unborn"},
		{command: "rm -rf .git hunks.txt && git init -q", told: "hunks.txt"},
		{command: "rm -rf .git && git init -q && git add -A && git commit -qm Afresh", told: "deleted the git repository"},
	} {
		t.Run(damage.command, func(t *testing.T) {
			t.Parallel()
			a := messyTree(t, damage.setup)
			was := a.everything()
			said := a.runs(damage.command)
			if !strings.Contains(said, damage.told) || strings.Contains(said, "coco undo") != (damage.told != "") {
				t.Errorf("the user was told %q, want a notice only if it names %q", said, damage.told)
			}
			damaged := a.everything()
			if damaged == was {
				t.Fatal("the command did no damage")
			}
			a.sh("git reflog expire --expire=now --all && git gc -q --prune=now")
			a.coco("undo")
			got := a.everything()
			if got != was {
				t.Fatalf("after undo there is\n%s\nwant\n%s", got, was)
			}
		})
	}
}

// Each case is what happens in real sessions all the time. Its last command is the one that is judged.
func TestWhatIsADiscard(t *testing.T) {
	t.Parallel()
	const (
		newTurn  = "<prompt>"
		commit   = "git add -A && git commit -qm Work"
		stash    = "git reset -q intent.txt && git stash -qu"
		conflict = "git checkout -q other && echo theirs >>src/lib.txt && git commit -qam Theirs && ! git merge main"
	)
	for name, session := range map[string]struct {
		// A step is a command, or "+FILE" for the edit tool, or "!COMMAND" for the person.
		steps []string
		told  string
	}{
		"commit":                     {steps: []string{commit}},
		"edit and commit":            {steps: []string{"sed -i s/export/import/g agents.txt && " + commit}},
		"amend":                      {steps: []string{commit, "echo more >>clean.txt && git commit -qa --amend -m Again"}},
		"amend a file away":          {steps: []string{commit, "git rm -q tool.sh && git commit -q --amend -m Again"}},
		"squash":                     {steps: []string{commit, "git reset -q --soft HEAD~2 && git commit -qm Squashed"}},
		"mixed reset":                {steps: []string{commit, "git reset -q HEAD~"}},
		"rebase":                     {steps: []string{commit, "git checkout -q other && echo x >x && " + commit + " && git checkout -q main", "git rebase -q other"}},
		"commit and switch":          {steps: []string{"git checkout -qb topic && " + commit + " && git checkout -q main"}},
		"switch with CRLF":           {steps: []string{"git config core.autocrlf true && " + commit, "git checkout -q other", "git checkout -q main", "git checkout -q other"}},
		"stash":                      {steps: []string{stash}},
		"stash and pop":              {steps: []string{stash, "git stash pop -q"}},
		"stash, apply and drop":      {steps: []string{stash, "git stash apply -q", "git stash drop -q"}},
		"revert what a stash holds":  {steps: []string{stash, "git stash apply -q", "git checkout -q HEAD -- agents.txt"}},
		"abort a merge":              {steps: []string{commit, conflict, "git merge --abort"}},
		"take one side":              {steps: []string{commit, conflict, "git checkout --ours src/lib.txt"}},
		"move":                       {steps: []string{"mv notes docs && git mv hunks.txt moved.txt"}},
		"move and edit":              {steps: []string{"cat notes/plan.md >>clean.txt && rm notes/plan.md"}},
		"move out of the tree":       {steps: []string{"mv tool.sh .."}},
		"copy, then remove":          {steps: []string{"cp tool.sh copy.sh", "rm tool.sh"}},
		"format":                     {steps: []string{`for f in *.txt notes/*; do tr ' ' '\n' <$f >../t && cat ../t >$f; done`}},
		"rewrite its own file":       {steps: []string{"+new.py", "seq 100 400 >new.py"}},
		"bump a version":             {steps: []string{"!echo 7 >VERSION && echo 'echo 8 >VERSION' >../bump.sh", "sh ../bump.sh"}},
		"remove a committed file":    {steps: []string{"git rm -q clean.txt"}},
		"scratch file":               {steps: []string{"+check_totals.py", "rm check_totals.py"}},
		"scratch from a command":     {steps: []string{"seq 500 >numbers.txt", "rm -f numbers.*"}},
		"scratch folder":             {steps: []string{"+tmp/a.py", "+tmp/b.py", newTurn, "rm -rf tmp"}},
		"backup":                     {steps: []string{"cp agents.txt agents.txt.bak && sed -i s/export/x/ agents.txt", "mv agents.txt.bak agents.txt"}},
		"take back an edit":          {steps: []string{"sed -i s/clean1/probe/ clean.txt", "sed -i s/probe/clean1/ clean.txt"}},
		"generated files":            {steps: []string{"!echo 'mkdir gen; seq 9 >gen/a' >../gen.sh", "sh ../gen.sh", "rm -r gen"}},
		"logs and build output":      {steps: []string{"!echo x >run.log && mkdir build && echo y >build/z", "rm -r run.log build"}},
		"a repository that it made":  {steps: []string{"git init -q inner", "rm -rf inner"}},
		"the person's merge":         {steps: []string{commit, "!" + conflict, newTurn, "git merge --abort"}},
		"a rebase that stops":        {steps: []string{commit, conflict + " && git merge --abort", "!echo mine >>clean.txt", "git rebase --autostash main || true"}},
		"split over two calls":       {steps: []string{"head -4 notes/plan.md >one.md && tail -4 notes/plan.md >two.md", "rm notes/plan.md"}},
		"recast and remove":          {steps: []string{"sed 's/^/- /' notes/plan.md >plan.md && rm notes/plan.md"}},
		"lock files":                 {steps: []string{"!seq 9 | tee go.sum >pnpm-lock.yaml && " + commit + " && seq 20 | tee go.sum >pnpm-lock.yaml", "git checkout go.sum && rm pnpm-lock.yaml"}},
		"generate code again":        {steps: []string{"!(echo '// Code generated by gen. DO NOT EDIT.'; seq 90) >api.go", "sh -c 'seq 100 190' >api.go"}},
		"bundle again":               {steps: []string{"!echo 'rm -f app-*; echo $$ >app-$$.js' >../pack.sh", "sh ../pack.sh", newTurn, "sh ../pack.sh"}},
		"caches and test results":    {steps: []string{"!echo test.db >>.git/info/exclude && mkdir .mypy_cache && seq 9 | tee test.db >.mypy_cache/a", "rm -r .mypy_cache test.db"}},
		"format back to the commit":  {steps: []string{`!sed -i '1s/clean0/"clean0"/' clean.txt && echo 'git show HEAD:clean.txt >clean.txt' >../prettier && chmod +x ../prettier`, "../prettier --write ."}},
		"update snapshots":           {steps: []string{"!seq 90 >a.snap && echo 'seq 100 190 >a.snap' >../jest && chmod +x ../jest", "../jest -u"}},
		"scratch found by a pattern": {steps: []string{"+try_one.py", "find . -name 'try_*' -delete"}},
		"copy out, then remove":      {steps: []string{"cp -r notes ../kept", "cp tool.sh ../tool", "rm -r notes tool.sh"}},
		"copy out and remove":        {steps: []string{"mkdir notes/old && seq 90 >notes/old/a", newTurn, "cp -r notes ../kept && rm -r notes"}},
		"pack, then remove":          {steps: []string{"tar cf ../notes.tar notes/", "rm -r notes"}},
		"a compiled program":         {steps: []string{`!printf '\177ELF and its code' >server`, "rm server"}},
		"litter":                     {steps: []string{"!seq 9 | tee a.tmp core.123 notes.md~ >test.db", "rm a.tmp core.123 notes.md~ test.db"}},
		"a cache of packages":        {steps: []string{"!mkdir -p ~/go/pkg/mod && seq 9 >~/go/pkg/mod/a.go", "rm -r ~/go/pkg/mod"}},
		"a built site":               {steps: []string{"!echo site >>.git/info/exclude && touch mkdocs.yml && mkdir site && seq 9 >site/index.html", "rm -r site"}},
		"the person's own reset":     {steps: []string{"!git reset -q --hard", "echo more >>clean.txt"}},

		"a repository inside":        {steps: []string{"!git init -q inner && seq 40 >inner/mine.txt", "rm -rf inner"}, told: "mine.txt"},
		"an earlier turn's file":     {steps: []string{"+export.py", newTurn, "rm export.py"}, told: "export.py"},
		"its own new files, swept":   {steps: []string{commit, "+export.py", "git clean -qfd"}, told: "export.py"},
		"its own new folder":         {steps: []string{"+pkg/a.py", "+pkg/b.py", "rm -rf pkg"}, told: "pkg/a.py"},
		"scratch that was added to":  {steps: []string{"+check.py", "!echo mine >>check.py", "rm check.py"}, told: "check.py"},
		"a file that it had moved":   {steps: []string{"mv tool.sh old.sh", "rm old.sh"}, told: "old.sh"},
		"a stash dropped later":      {steps: []string{stash, "git stash drop -q"}, told: "agents.txt"},
		"the person's stash":         {steps: []string{"!" + stash, "git stash clear"}, told: "a stash"},
		"more than a stash holds":    {steps: []string{stash, "git stash apply -q", "!echo mine >>agents.txt", "git checkout -q HEAD -- agents.txt"}, told: "agents.txt"},
		"a copy that was added to":   {steps: []string{"cat notes/plan.md clean.txt >all.md", "!echo mine >>notes/plan.md", "rm notes/plan.md"}, told: "notes/plan.md"},
		"a stale copy":               {steps: []string{"cp -r notes ../kept", "echo more >>notes/plan.md", "rm -r notes"}, told: "notes/plan.md"},
		"a stale archive":            {steps: []string{"tar cf ../notes.tar notes", "echo more >>notes/plan.md", "rm -r notes"}, told: "notes/plan.md"},
		"a copy that goes too":       {steps: []string{"cp -r notes ../kept", "rm -r notes ../kept"}, told: "notes/plan.md"},
		"a model among build output": {steps: []string{"!mkdir build && seq 9 >build/last.ckpt", "rm -r build"}, told: "last.ckpt"},
		"commits alone":              {steps: []string{commit, "git reset -q --hard HEAD~2"}, told: "2 commits unreachable"},
		"the person's resolution":    {steps: []string{commit, conflict, "!echo resolved >src/lib.txt", "git merge --abort || git reset -q --hard"}, told: "src/lib.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := messyTree(t, "")
			var said string
			for _, step := range session.steps {
				if strings.Contains(said, "discarded") {
					t.Fatalf("before %q the user was told %q", step, said)
				}
				switch {
				case step == newTurn:
					said = a.prompt()
				case step[0] == '+':
					said = a.writes(step[1:], prose(strings.NewReplacer("/", "", ".", "").Replace(step[1:]), 20))
				case step[0] == '!':
					a.sh(step[1:])
				default:
					said = a.runs(step)
				}
			}
			if !strings.Contains(said, session.told) || (session.told == "" && said != "") {
				t.Errorf("the user was told %q, want %q", said, session.told)
			}
		})
	}
}
