package shell

import (
	"context"
	"strings"
	"testing"
)

func TestPowerShellNamesItsFiles(t *testing.T) {
	h := newHome(t)
	h.write(t, "app/my notes/n.txt", "text")
	h.write(t, "app/wipe.ps1", "param($Quiet)\r\n<# tidy #>\r\nRemove-Item ~\\docs -Recurse # all\r\n")
	h.expect(t, [][2]string{
		{`Remove-Item -Recurse -Force .\src, "data\" -ErrorAction SilentlyContinue`, "rm src, rm data"},
		{`remove-item -LiteralPath 'my notes' -r; ri a.txt; rm -Recurse src`, "rm my notes, rm a.txt, rm src"},
		{`Remove-Item src -WhatIf`, ""},
		{`Remove-Item "$env:HOME\docs\*", ${env:OUT}\d.db, $HOME/other, ~\x`, "rm ~/docs/letter.txt, rm data/d.db, rm ~/other, rm ~/x"},
		{`Remove-Item *.TXT, *v`, "rm a.txt, rm b.txt, rm .env"},
		{`Remove-Item "$env:NONE\"`, "rm /"},
		{`Remove-Item "src\$earlier"`, "rm src… ?"},
		{`$Dir = Join-Path $HOME 'docs'; $f = $dir + '\letter.txt'; Remove-Item $f`, "rm ~/docs/letter.txt"},
		{`$all = @('a.txt', 'my notes'); foreach ($f in $all) { Remove-Item $f }`, "rm a.txt, rm my notes"},
		{"if (Test-Path src) { Remove-Item src } else\n{ del a.txt }", "rm src, rm a.txt"},
		{"try { Remove-Item `\n src } catch [System.IO.IOException] { Write-Host \"no: $_\" } finally { Clear-Content a.txt }", "rm src, write a.txt"},
		{`Get-ChildItem src | ForEach-Object { Remove-Item $_.FullName -Recurse }`, "rm src/deep, rm src/x.go ?"},
		{`gci ~\docs -Recurse -Filter *.txt | ? { $_.Length -gt 1kb } | Remove-Item`, "rm ~/docs… ?"},
		{`Get-ChildItem *.md | Move-Item -Destination data`, "write data/c.md, mv c.md>data/c.md"},
		{`Remove-Item src\* -Include *.go -Recurse`, "rm src… ?"},
		{`Set-Location ~; Push-Location other; Remove-Item lib; Pop-Location; Remove-Item docs`, "rm ~/other/lib, rm ~/docs"},
		{`Rename-Item src\x.go z.go; Copy-Item -Dest a.txt -Path ~\docs\letter.txt`, "write src/z.go, mv src/x.go>src/z.go, write a.txt"},
		{`(Get-Content a.txt) -replace 'a', 'b' | Set-Content -Encoding utf8 a.txt`, "write a.txt"},
		{"@'\nrm b.txt\n'@ | Out-File c.md; Write-Host x *> src\\.log 2>$null", "write c.md, write src/.log"},
		{`Set-Content a.txt -Value (Remove-Item b.txt)`, "rm b.txt, write a.txt"},
		{`New-Item -ItemType Directory -Force src, new | Out-Null; New-Item -Path data -Name d.db -Force`, "write new, write data/d.db"},
		{`Compress-Archive src old.zip; Remove-Item src`, "write old.zip, mv src>old.zip(packed)"},
		{`[IO.File]::WriteAllText("a.txt", $x.Trim()); [System.IO.Directory]::Delete("src", $true); (Get-Item b.txt).Delete()`, "write a.txt, rm src, rm b.txt ?"},
		{"Remove-Item my` notes, 'it''s', \"a`$b\"", "rm my notes, rm it's, rm a$b"},
		{`Copy-Item src\x.go; Remove-Item (Split-Path src\deep\y.go), "data\$(Split-Path a -Leaf)"`, "write x.go, rm src/deep, rm data… ?"},
		{`Get-Item a.txt | Select-Object -ExpandProperty Directory | Remove-Item`, "rm .… ?"},
		{`Invoke-WebRequest https://a.example -OutFile a.txt`, "write a.txt ?"},
		{`& git -C ../other reset --hard`, "write ~/other… ?"},
		{`powershell.exe -NoProfile -ExecutionPolicy Bypass -Command "Remove-Item -Recurse src"`, "rm src"},
		{`pwsh -enc cgBtACAAcwByAGMA`, "rm src"},
		{`pwsh -File wipe.ps1`, "rm ~/docs"},
		{`.\wipe.ps1`, "rm ~/docs ?"},
		{`Remove-Item ("src" -split`, "write src ?"},
	})
}

func TestCmdNamesItsFiles(t *testing.T) {
	h := newHome(t)
	h.write(t, "app/wipe.bat", "@echo off\r\nrem tidy\r\nset D=%HOME%\\docs\r\nif exist \"%D%\" (\r\n rd /s /q \"%D%\"\r\n) else (echo none)\r\n")
	h.expect(t, [][2]string{
		{`rd /s /q src & del /f/q a.txt b.txt 2>nul`, "rm src, rm a.txt, rm b.txt"},
		{`rmdir /S /Q "%HOME%\docs"`, "rm ~/docs"},
		{`del "%HOME%\docs\*.*"`, "rm ~/docs/letter.txt"},
		{`del /s src\*.go`, "rm src… ?"},
		{`cd /d ..\docs && erase .\letter.txt`, "rm ~/docs/letter.txt"},
		{`if not exist new move /y a.txt data`, "write data/a.txt, mv a.txt>data/a.txt"},
		{`for %f in (*.txt) do @type nul > %f`, "write a.txt, write b.txt"},
		{`cmd /c rmdir /s /q src`, "rm src"},
		{`cmd.exe //c "copy a.txt src\x.go & echo a^&b>c.md"`, "write src/x.go, write c.md"},
		{`Write-Host a; cmd /c "rd /s /q \"`, "rm /"},
		{`cmd /c wipe.bat`, "rm ~/docs ?"},
	})
}

func TestZshNamesItsFiles(t *testing.T) {
	h := newHome(t)
	h.expect(t, [][2]string{
		{`rm -f *.md(N); rm -r src`, "rm c.md, rm src"},
		{`rm src/**/*(.)`, "rm src/deep, rm src/deep/y.go, rm src/x.go ?"},
		{`rm *v(D)`, "rm .env"},
		{`rm (a|b).txt`, "rm a.txt, rm b.txt ?"},
		{`echo x >! a.txt; echo x >>! b.txt`, "write a.txt, write b.txt"},
		{`for f (a.txt b.txt) rm $f`, "rm a.txt, rm b.txt"},
		{`echo ${(q)OUT}; diff =(ls) a.txt; rm a.txt &!`, "rm a.txt"},
	})
	h.write(t, "app/my notes", "text")
	for shell, want := range map[string]int{"/bin/zsh": 1, "/bin/bash": 2} {
		in := Surroundings{Dir: h.surroundings().Dir, Getenv: func(name string) string { return map[string]string{"SHELL": shell}[name] }}
		if targets, _ := Parse(`f="my notes"; rm $f`).Targets(context.Background(), in); len(targets) != want {
			t.Errorf("%s removes %v", shell, targets)
		}
	}
}

func TestOtherDialectsLookAndTest(t *testing.T) {
	for _, line := range []string{
		`Get-Content .\a.txt -TotalCount 5`, `Get-ChildItem -Recurse | Where-Object { $_.Name -like "*a*" } | Select-Object Name, @{n='KB'; e={$_.Length / 1kb}}`,
		`$lines = Get-Content a; $lines[3..9] -join "b"; if ($lines.Count -gt 1) { "many: $($lines.Count)" }`, `git status; Write-Host done 2>$null`,
		`Select-String -Path *.go -Pattern 'a|b' | % { $_.Line.Trim() }`, `cmd /c "dir /b & type a.txt"`, `pwsh -c 'ls'`, `ls *.go(N)`, `echo ${(U)a}`,
	} {
		if got := Parse(line); got.Effect != Looks {
			t.Errorf("%s has effect %d", line, got.Effect)
		}
	}
	for _, line := range []string{
		`Get-Item a | % { $_.IsReadOnly = $true }`, `Get-Content (./make.ps1)`, `Write-Host "$(make)"`, `Get-Item a | ForEach-Object Delete`,
		`Get-Content a | Where-Object { make }`, `Get-Thing a`, `$a = Get-Item b; $a.Encrypt()`, `Write-Host $a[(make)]`, `ls *(e:'rm b':)`,
		`Get-Content a | Invoke-Expression`, `Test-Path @{a = make}`,
	} {
		if got := Parse(line); got.Effect != Writes {
			t.Errorf("%s has effect %d", line, got.Effect)
		}
	}
	for line, want := range map[string]string{
		`npm.cmd test`: "npm test", `.\gradlew.bat test`: "gradlew test", `.venv\Scripts\python.exe -m pytest`: "pytest",
		`$env:CI = "1"; & "C:\Program Files\Go\bin\go.exe" test .\... 2>&1 | Select-Object -Last 5`: "go test ./...",
		`cd /d web && set CI=1 && call npm test`:                                                    "npm test", `invoke-pester tests`: "Invoke-Pester tests",
	} {
		if got := Parse(line).Check; got != want {
			t.Errorf("%s runs the check %q, want %q", line, got, want)
		}
	}
	if got := ParsePowerShell("git commit -m @'\nIt's done\n\nWhy\n'@").Subject; got != "It's done" {
		t.Errorf("the subject is %q", got)
	}
}

func TestBashIsNotTakenForAnotherDialect(t *testing.T) {
	for _, line := range []string{
		"cat > a.ps1 <<'EOF'\nRemove-Item $env:A\nEOF", `grep 'Get-Item' a`, "update-alternatives --list a", "rmdir /srv", "date +%Y%m%d", `[ "$a" = b ]`,
	} {
		if got := Parse(line); got.dialect != posix || !got.Known {
			t.Errorf("%s is read as dialect %d", line, got.dialect)
		}
	}
}

func TestWhatCannotBeReadDestroys(t *testing.T) {
	for _, line := range []string{`rm "a`, `Get-Item (a`, `sh -c 'echo "'`, "Get-Item " + strings.Repeat("(", 5000), "cmd /c " + strings.Repeat("if a==b ", 5000)} {
		if got := Parse(line); !got.Destroys || got.Effect != Writes {
			t.Errorf("%.40s: destroys %v, effect %d", line, got.Destroys, got.Effect)
		}
	}
}

func TestEveryCmdletBecomesItsCommand(t *testing.T) {
	for _, c := range cmdlets {
		want, _, _ := strings.Cut(c.command, " ")
		for name := range strings.FieldsSeq(string(c.names)) {
			got := ParsePowerShell(name + " a b")
			if want == "pwsh" {
				want = "a" // the line that it runs
			}
			if len(got.programs) == 0 || got.programs[len(got.programs)-1].name != want && got.programs[0].name != want {
				t.Errorf("%s runs %v, want %s", name, got.programs, want)
			}
		}
	}
}

func TestGitBashSpellsADriveOnlyOnWindows(t *testing.T) {
	for _, c := range [][3]string{
		{"/c/Users/a", "windows", "C:/Users/a"}, {"/cygdrive/d", "windows", "D:/"}, {`C:\a`, "windows", "C:/a"}, {"/cd/a", "windows", "/cd/a"}, {"/c/a", "linux", "/c/a"},
	} {
		if got := NativePath(c[0], c[1]); got != c[2] {
			t.Errorf("%s on %s is %s", c[0], c[1], got)
		}
	}
}

func FuzzTranslate(f *testing.F) {
	f.Add(`$a = gci x | % { [IO.File]::Delete("$($_.Name)", @{b=1}) } 2>$null`)
	f.Add(`for %f in (a) do if exist %f (del "%A%" >nul) else echo ^&`)
	f.Fuzz(func(t *testing.T, line string) {
		for _, d := range []dialect{powerShell, cmd} {
			if got := describe(line, d); got.Effect == Looks && (got.Destroys || len(got.Writes) > 0) {
				t.Errorf("%q only looks, yet is %+v", line, got)
			}
		}
	})
}
