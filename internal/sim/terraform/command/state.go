package command

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

const seeStateList = "To see the addresses that there are, run `terraform state list`."

// matching lists the instances that an address on the command line covers.
func (r *run) matching(current *state.State, text string) (addr.Target, []addr.Instance, bool) {
	target, err := addr.ParseTarget(text)
	if err != nil {
		r.fail("Invalid address", "%s", err)
		return target, nil, false
	}
	return target, slices.DeleteFunc(current.Addresses(), func(at addr.Instance) bool { return !target.Contains(at) }), true
}

func (r *run) stateList(args []string) int {
	flags := r.flags("state")
	id := flags.String("id", "", "List only the objects that have this `ID`.")
	operands, ok := r.parse(flags, args, 0, anyNumber)
	if !ok {
		return r.usageExit()
	}
	return r.withState(nil, func(s *store) int {
		if s.raw == nil {
			r.errorf("No state file was found!\n\nThe state commands need a state. Apply first, or change to the folder that has one.\n")
			return 1
		}
		var listed []addr.Instance
		if len(operands) == 0 {
			listed = s.current.Addresses()
		}
		for _, text := range operands {
			target, found, ok := r.matching(s.current, text)
			switch {
			case !ok:
				return 1
			case len(found) == 0 && target.IsModule():
				return r.fail("Unknown module", "The state holds nothing in %s.", target)
			case len(found) == 0 && target.Key != addr.NoKey:
				return r.fail("Unknown resource instance", "The state holds no %s. %s", target, seeStateList)
			case len(found) == 0:
				return r.fail("Unknown resource", "The state holds no %s. A new resource gets there with the next apply.", target)
			}
			listed = append(listed, found...)
		}
		for _, at := range listed {
			if object := s.current.Object(at, ""); *id == "" || object != nil && object.ID() == *id {
				r.printf("%s\n", at)
			}
		}
		return 0
	})
}

func (r *run) stateShow(args []string) int {
	operands, ok := r.parse(r.flags("state"), args, 1, 1)
	if !ok {
		return r.usageExit()
	}
	at, err := addr.ParseInstance(operands[0])
	if err != nil {
		return r.fail("Error parsing instance address", "%s", err)
	}
	return r.withShownState(func(s *store) int {
		object := s.current.Object(at, "")
		if object == nil {
			r.errorf("No instance found for the given address!\n\nName one instance, with its key if it has one. %s\n", seeStateList)
			return 1
		}
		alone := state.New()
		alone.Put(at, "", s.current.Instances[at].Provider, object)
		return r.showState(alone, false)
	})
}

// editState runs edit on a copy of the state, and stores that unless -dry-run is given.
func (r *run) editState(args []string, least, most int, edit func(next *state.State, operands []string, dryRun bool) bool) int {
	flags := r.flags(append([]string{"ignore-remote-version"}, legacyState...)...)
	dryRun := flags.Bool("dry-run", false, "Only say what would be done.")
	lock := lockFlags(flags)
	operands, ok := r.parse(flags, args, least, most)
	if !ok {
		return r.usageExit()
	}
	return r.withState(lock, func(s *store) int {
		next := s.current.Clone()
		return exitFor(edit(next, operands, *dryRun) && (*dryRun || s.save(next)))
	})
}

func (r *run) stateRemove(args []string) int {
	return r.editState(args, 1, anyNumber, func(next *state.State, operands []string, dryRun bool) bool {
		var removed []addr.Instance
		for _, text := range operands {
			_, found, ok := r.matching(next, text)
			if !ok {
				return false
			}
			for _, at := range found {
				next.Remove(at)
			}
			removed = append(removed, found...)
		}
		verb := "Removed"
		if dryRun {
			verb = "Would remove"
		}
		for _, at := range removed {
			r.printf("%s %s\n", verb, at)
		}
		switch {
		case dryRun && len(removed) == 0:
			r.printf("Would have removed nothing.\n")
		case len(removed) == 0:
			r.fail("Invalid target address", "No matching objects found. %s", seeStateList)
			return false
		case !dryRun:
			r.printf("Successfully removed %d resource instance(s).\n", len(removed))
		}
		return true
	})
}

func (r *run) statePull(args []string) int {
	if _, ok := r.parse(r.flags(), args, 0, 0); !ok {
		return r.usageExit()
	}
	return r.withState(nil, func(s *store) int {
		r.printf("%s", s.raw)
		return 0
	})
}

func (r *run) statePush(args []string) int {
	flags := r.flags("ignore-remote-version")
	force := flags.Bool("force", false, "Push even an older state, or one of another lineage.")
	lock := lockFlags(flags)
	operands, ok := r.parse(flags, args, 1, 1)
	if !ok {
		return r.usageExit()
	}
	data, err := r.Files.ReadFile(r.abs(operands[0]))
	if operands[0] == "-" {
		data, err = io.ReadAll(r.Stdin)
	}
	if err != nil {
		r.errorf("open %s: %s\n", operands[0], vfs.Reason(err))
		return 1
	}
	pushed, err := r.decodeState(data)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		r.errorf("Error reading source state %q: it is not a state file\n", operands[0])
		return 1
	}
	return r.withState(lock, func(s *store) int {
		if problem := pushProblem(pushed, s.current); problem != "" && !*force {
			r.errorf("Failed to write state: %s\n\nIf you are sure, give -force.\n", problem)
			return 1
		}
		next := pushed.Clone()
		s.current = next.Clone()
		s.raw = nil
		return exitFor(s.save(next))
	})
}

func pushProblem(pushed, current *state.State) string {
	switch {
	case current.Empty():
	case pushed.Lineage != current.Lineage:
		return fmt.Sprintf("cannot import state with lineage %q over unrelated state with lineage %q", pushed.Lineage, current.Lineage)
	case pushed.Serial < current.Serial:
		return fmt.Sprintf("cannot import state with serial %d over newer state with serial %d", pushed.Serial, current.Serial)
	case pushed.Serial == current.Serial && jsonText(pushed, "") != jsonText(current, ""):
		return fmt.Sprintf("cannot overwrite existing state with serial %d with a different state that has the same serial", pushed.Serial)
	}
	return ""
}

func (r *run) taint(args []string) int { return r.setTainted(args, true) }

func (r *run) untaint(args []string) int { return r.setTainted(args, false) }

func (r *run) setTainted(args []string, tainted bool) int {
	flags := r.flags(append([]string{"ignore-remote-version"}, legacyState...)...)
	allowMissing := flags.Bool("allow-missing", false, "Succeed even if there is no such object.")
	lock := lockFlags(flags)
	operands, ok := r.parse(flags, args, 1, 1)
	if !ok {
		return r.usageExit()
	}
	at, err := addr.ParseInstance(operands[0])
	if err != nil {
		return r.fail("Invalid address", "%s", err)
	}
	if at.Mode == addr.Data {
		return r.fail("Resource instance "+at.String()+" cannot be tainted", "A data source is only read.")
	}
	return r.withState(lock, func(s *store) int {
		object := s.current.Object(at, "")
		switch {
		case object == nil && *allowMissing:
			r.warn("No such resource instance", "The state holds no %s, which -allow-missing permits.", at)
			return 0
		case object == nil:
			return r.fail("No such resource instance", "The state holds no %s. %s", at, seeStateList)
		case !tainted && !object.Tainted:
			return r.fail("Resource instance is not tainted", "There is no mark to take off %s.", at)
		}
		next := s.current.Clone()
		changed := *object
		changed.Tainted = tainted
		next.Put(at, "", next.Instances[at].Provider, &changed)
		switch {
		case !s.save(next):
			return 1
		case tainted:
			r.printf("Resource instance %s has been marked as tainted.\n", at)
		default:
			r.printf("Resource instance %s has been successfully untainted.\n", at)
		}
		return 0
	})
}

func (r *run) forceUnlock(args []string) int {
	flags := r.flags()
	force := flags.Bool("force", false, "Do not ask.")
	operands, ok := r.parse(flags, args, 1, 1)
	if !ok {
		return r.usageExit()
	}
	s := r.openStoreOnly()
	if s == nil {
		return 1
	}
	if _, local := s.backend.(*localBackend); local {
		r.errorf("Local state cannot be unlocked by another process\n")
		return 1
	}
	if !*force {
		if answer, _ := r.ask("Do you really want to force-unlock?",
			"If the lock's holder is still at work, two commands will write the state at once.\nOnly 'yes' will be accepted to confirm."); answer != "yes" {
			r.printf("force-unlock cancelled.\n")
			return 1
		}
	}
	if err := s.backend.Unlock(operands[0]); err != nil {
		r.errorf("Failed to unlock state: %s\n", err)
		return 1
	}
	r.printf("%s\n", r.announce("Terraform state has been successfully unlocked!"))
	return 0
}
