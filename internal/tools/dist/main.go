// Command dist packs the binaries that `make cross` left in bin/ for release: an
// archive for each platform, a .deb for each Linux one, and their checksums.
// The same commit always gives the same bytes.
package main

import (
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// member is one file of an archive.
type member struct {
	name string
	mode int64
	data []byte
}

// contents is what every package holds beside its binary.
type contents struct {
	bash, zsh, fish []byte
	documents       []member
}

func main() {
	version := flag.String("version", "", "the version in the files' names")
	out := flag.String("out", "dist", "the folder to write to")
	flag.Parse()
	if err := run(strings.TrimPrefix(cmp.Or(*version, "development"), "v"), *out, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(version, out string, platforms []string) error {
	common, err := gather()
	if err != nil {
		return err
	}
	packages := map[string][]byte{}
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "-")
		program, extension, pack := "coco", ".tar.gz", tarGz
		if system == "windows" {
			program, extension, pack = "coco.exe", ".zip", zipped
		}
		binary, err := os.ReadFile(filepath.Join("bin", platform, program))
		if err != nil {
			return fmt.Errorf("%w; run `make cross` first", err)
		}
		members := append([]member{
			{program, 0o755, binary},
			{"completions/coco.bash", 0o644, common.bash},
			{"completions/_coco", 0o644, common.zsh},
			{"completions/coco.fish", 0o644, common.fish},
		}, common.documents...)
		if packages["coco_"+version+"_"+system+"_"+arch+extension], err = pack(members); err != nil {
			return err
		}
		if system != "linux" {
			continue
		}
		if packages["coco_"+version+"_"+arch+".deb"], err = deb(version, arch, binary, common); err != nil {
			return err
		}
	}
	return write(out, packages)
}

func gather() (contents, error) {
	var common contents
	for shell, script := range map[string]*[]byte{"bash": &common.bash, "zsh": &common.zsh, "fish": &common.fish} {
		var err error
		if *script, err = exec.Command("bin/coco", "completion", shell).Output(); err != nil {
			return common, fmt.Errorf("bin/coco completion %s: %w", shell, err)
		}
	}
	for _, pattern := range []string{"README.md", "LICENSE*", "docs/*.md"} {
		names, _ := filepath.Glob(pattern) // the patterns are well formed
		for _, name := range names {
			data, err := os.ReadFile(name)
			if err != nil {
				return common, err
			}
			common.documents = append(common.documents, member{filepath.ToSlash(name), 0o644, data})
		}
	}
	return common, nil
}

func write(out string, packages map[string][]byte) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums []byte
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		if err := os.WriteFile(filepath.Join(out, name), packages[name], 0o644); err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(packages[name]), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), checksums, 0o644)
}
