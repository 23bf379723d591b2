package shell

import (
	"slices"
	"strings"

	"coco/internal/text"
)

const containerTools text.Words = "docker docker-compose podman podman-compose nerdctl kubectl oc"

// containerFlags are the flags of run and exec that take a value.
const containerFlags text.Words = "-e -v -w -u -p -l -m -c -n --env --env-file --volume --mount --workdir --user --publish --name --network " +
	"--platform --entrypoint --label --memory --cpus --gpus --add-host --volumes-from --index --container --namespace --context"

// container divides what follows run or exec into flags, and the command for the image or container.
func (p program) container() (flags options, command []string) {
	at := slices.IndexFunc(p.args, func(arg string) bool { return among(arg, "run exec") })
	if at < 0 {
		return options{}, nil
	}
	rest := afterFlags(p.args[at+1:], containerFlags)
	flags = program{args: p.args[at+1 : len(p.args)-len(rest)]}.options(containerFlags)
	if separator := slices.Index(rest, "--"); separator >= 0 && among(p.name, "kubectl oc") {
		return flags, rest[separator+1:]
	}
	return flags, afterFirst(rest)
}

// contained lists the programs that run in a container.
func (p program) contained() []program {
	_, command := p.container()
	if len(command) == 0 {
		return nil
	}
	return p.elsewhere(func(r *reader, io streams) { r.start(newProgram(command, nil, ""), &state{}, io) })
}

// elsewhere lists the programs that this one starts on another machine, but for any that go further still.
func (p program) elsewhere(visit func(*reader, streams)) []program {
	var r reader
	visit(&r, streams{input: p.input})
	return slices.DeleteFunc(r.programs, func(inside program) bool {
		return inside.name == "ssh" || containerTools.Has(inside.name) && p.name != "ssh"
	})
}

// mounts are the sources of a container's volumes: folders of this machine, and the names of volumes.
func (p program) mounts() (folders, volumes []string) {
	flags, _ := p.container()
	for _, mount := range flags.all("-v --volume --mount") {
		source := mountSource(mount)
		switch {
		case source == "":
		case strings.ContainsAny(source, "/."):
			folders = append(folders, source)
		default:
			volumes = append(volumes, source)
		}
	}
	return folders, volumes
}

// mountSource reads `source:/target` and `type=bind,source=…`. It gives "" for a mount that is read-only.
func mountSource(mount string) string {
	if strings.HasSuffix(mount, ":ro") || strings.Contains(mount, ",readonly") {
		return ""
	}
	for setting := range strings.SplitSeq(mount, ",") {
		if name, value, _ := strings.Cut(setting, "="); among(name, "source src") {
			return value
		}
	}
	return mount[:max(strings.LastIndex(mount, ":/"), 0)]
}

func (p program) containerChanges() changes {
	c := p.mentions()
	folders, _ := p.mounts()
	if slices.ContainsFunc(p.contained(), program.destroys) {
		c.addEach(touch{use: Written, sweeps: true}, folders...)
	} else {
		c.add(Mentioned, folders...)
	}
	return c
}
