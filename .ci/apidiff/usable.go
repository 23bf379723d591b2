package main

import (
	"go/types"
	"slices"
	"strings"
)

// mayGo reports whether the name that a message is about cannot be used without
// a type from internal/. One that it cannot find has to stay.
func mayGo(pkg *types.Package, message string) bool {
	subject, _, _ := strings.Cut(message, ": ")
	subject, owner, promoted := strings.Cut(strings.NewReplacer("(", "", "*", "", ")", "").Replace(subject), ", method set of ")
	if promoted {
		subject = owner + subject[strings.LastIndex(subject, "."):]
	}
	name, memberName, isMember := strings.Cut(subject, ".")
	object := pkg.Scope().Lookup(name)
	switch {
	case object == nil:
		return false
	case isOutOfReach(object.Type()):
		return true
	case !isMember:
		return false
	}
	member, _, _ := types.LookupFieldOrMethod(object.Type(), true, pkg, memberName)
	return member != nil && isOutOfReach(member.Type())
}

// isOutOfReach reports whether another module can make no working value of a
// type or, for a function, cannot give it its arguments.
func isOutOfReach(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Signature:
		return slices.ContainsFunc(slices.Collect(t.Params().Variables()), func(v *types.Var) bool { return isOutOfReach(v.Type()) })
	case interface{ Elem() types.Type }:
		return isOutOfReach(t.Elem())
	case *types.Named:
		if _, takesConstants := t.Underlying().(*types.Basic); takesConstants || !isOwn(t.Obj().Pkg()) {
			return false
		}
		return isInternal(t.Obj().Pkg()) || needsInternalPointer(t) || (isOpaque(t) && !hasUsableConstructor(t))
	}
	return false
}

// needsInternalPointer is true of a handle such as struct{ Workspace *workspace.Workspace }.
// A field that is a value is not enough, as it can be left zero.
func needsInternalPointer(t *types.Named) bool {
	return slices.ContainsFunc(members(t), func(member types.Object) bool {
		pointer, isPointer := member.Type().(*types.Pointer)
		if !isPointer {
			return false
		}
		named, isNamed := types.Unalias(pointer.Elem()).(*types.Named)
		return isNamed && isInternal(named.Obj().Pkg())
	})
}

func isOpaque(t *types.Named) bool {
	structure, isStruct := t.Underlying().(*types.Struct)
	return isStruct && structure.NumFields() > 0 && !slices.ContainsFunc(slices.Collect(structure.Fields()), (*types.Var).Exported)
}

// hasUsableConstructor looks for a function or method, in the type's package, that returns one.
func hasUsableConstructor(t *types.Named) bool {
	isIt := func(v *types.Var) bool {
		return types.Identical(v.Type(), t) || types.Identical(v.Type(), types.NewPointer(t))
	}
	makesIt := func(object types.Object) bool {
		signature, isFunc := object.Type().(*types.Signature)
		return isFunc && slices.ContainsFunc(slices.Collect(signature.Results().Variables()), isIt) &&
			!slices.ContainsFunc(slices.Collect(signature.Params().Variables()), isIt) && !isOutOfReach(signature)
	}
	scope := t.Obj().Pkg().Scope()
	return slices.ContainsFunc(scope.Names(), func(name string) bool {
		object := scope.Lookup(name)
		return object.Exported() && object != t.Obj() &&
			(makesIt(object) || (slices.ContainsFunc(members(object.Type()), makesIt) && !isOutOfReach(object.Type())))
	})
}

// members returns a type's exported fields and methods.
func members(t types.Type) []types.Object {
	var found []types.Object
	if structure, isStruct := t.Underlying().(*types.Struct); isStruct {
		for field := range structure.Fields() {
			found = append(found, field)
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		found = append(found, method.Obj())
	}
	return slices.DeleteFunc(found, func(member types.Object) bool { return !member.Exported() })
}

func isOwn(pkg *types.Package) bool { return pkg != nil && strings.HasPrefix(pkg.Path(), "coco/") }

func isInternal(pkg *types.Package) bool {
	return isOwn(pkg) && strings.Contains(pkg.Path()+"/", "/internal/")
}
