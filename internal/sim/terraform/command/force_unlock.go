package command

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
		answer, _ := r.ask("Do you really want to force-unlock?",
			"If the lock's holder is still at work, two commands will write the state at once.\n"+
				"Only 'yes' will be accepted to confirm.")
		if answer != "yes" {
			r.printf("force-unlock cancelled.\n")
			return 1
		}
	}
	if err := s.backend.Unlock(operands[0]); err != nil {
		r.errorf("Failed to unlock state: %s\n", err)
		return 1
	}
	r.printf("%s\n", r.highlight("Terraform state has been successfully unlocked!"))
	return 0
}
