package convert

import (
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/lab/stored"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/machine/cloudinit"
)

// StoreMachines returns the stored form.
func StoreMachines(live machine.State) stored.Machines {
	return stored.Machines{
		Machines:     tableOfPointers(live.Machines, storeMachine),
		Terminated:   list(live.Terminated, storeTerminatedInstance),
		Volumes:      tableOfPointers(live.Volumes, storeVolume),
		Images:       tableOfPointers(live.Images, storeSystem),
		Sites:        table(live.Sites, storePage),
		Agent:        live.Agent,
		VPN:          live.VPN,
		Lookups:      live.Lookups,
		Provisioners: list(live.Provisioners, storeProvisionerRun),
		Requests:     list(live.Requests, storeExchange),
		Sessions:     list(live.Sessions, storeRemoteSession),
		Databases:    table(live.Databases, storeDatabase),
		Vaults:       table(live.Vaults, storeVault),
	}
}

// LoadMachines returns the live form.
func LoadMachines(saved stored.Machines) machine.State {
	return machine.State{
		Machines:   tableOfPointers(saved.Machines, loadMachine),
		Terminated: list(saved.Terminated, loadTerminatedInstance),
		Volumes:    tableOfPointers(saved.Volumes, loadVolume),
		Images:     tableOfPointers(saved.Images, loadSystem),
		Sites:      table(saved.Sites, loadPage),
		Agent:      saved.Agent,
		VPN:        saved.VPN,
		Lookups:    saved.Lookups,
		Records: machine.Records{
			Provisioners: list(saved.Provisioners, loadProvisionerRun),
			Requests:     list(saved.Requests, loadExchange),
			Sessions:     list(saved.Sessions, loadRemoteSession),
			Databases:    table(saved.Databases, loadDatabase),
			Vaults:       table(saved.Vaults, loadVault),
		},
	}
}

func storeMachine(live machine.Machine) stored.Machine {
	return stored.Machine{
		ID:     live.ID,
		System: pointer(live.System, storeSystem),
		On:     live.On,
		Boots:  listOfPointers(live.Boots, storeBoot),
	}
}

func loadMachine(saved stored.Machine) machine.Machine {
	return machine.Machine{
		ID:     saved.ID,
		System: pointer(saved.System, loadSystem),
		On:     saved.On,
		Boots:  listOfPointers(saved.Boots, loadBoot),
	}
}

func storeBoot(live machine.Boot) stored.Boot {
	return stored.Boot{
		Start:    live.Start,
		End:      live.End,
		UserData: live.UserData,
		PublicIP: live.PublicIP,
		Status:   live.Status,
		Format:   live.Format,
		Modules:  live.Modules,
		Scripts:  list(live.Scripts, storeBootScript),
		Problems: live.Problems,
	}
}

func loadBoot(saved stored.Boot) machine.Boot {
	return machine.Boot{
		Start:    saved.Start,
		End:      saved.End,
		UserData: saved.UserData,
		PublicIP: saved.PublicIP,
		Report: cloudinit.Report{
			Status:   saved.Status,
			Format:   saved.Format,
			Modules:  saved.Modules,
			Scripts:  list(saved.Scripts, loadBootScript),
			Problems: saved.Problems,
		},
	}
}

func storeBootScript(live cloudinit.Script) stored.BootScript {
	return stored.BootScript{
		Name: live.Name,
		Text: live.Text,
		Exit: live.Exit,
	}
}

func loadBootScript(saved stored.BootScript) cloudinit.Script {
	return cloudinit.Script{
		Name: saved.Name,
		Text: saved.Text,
		Exit: saved.Exit,
	}
}

func storeTerminatedInstance(live machine.InstanceView) stored.TerminatedInstance {
	return stored.TerminatedInstance{
		ID:         live.ID,
		Address:    live.Address,
		Name:       live.Name,
		State:      live.State,
		Image:      live.Image,
		OS:         live.OS,
		Version:    live.Version,
		PublicIP:   live.PublicIP,
		PrivateIP:  live.PrivateIP,
		Files:      table(live.Files, storeTerminatedFile),
		Packages:   live.Packages,
		Users:      live.Users,
		Services:   live.Services,
		Enabled:    live.Enabled,
		Ports:      live.Ports,
		Mounts:     live.Mounts,
		Containers: live.Containers,
		Status:     live.Status,
		Page:       live.Page,
		Boots:      list(live.Boots, storeBoot),
		BootLog:    live.BootLog,
	}
}

func loadTerminatedInstance(saved stored.TerminatedInstance) machine.InstanceView {
	return machine.InstanceView{
		ID:         saved.ID,
		Address:    saved.Address,
		Name:       saved.Name,
		State:      saved.State,
		Image:      saved.Image,
		OS:         saved.OS,
		Version:    saved.Version,
		PublicIP:   saved.PublicIP,
		PrivateIP:  saved.PrivateIP,
		Files:      table(saved.Files, loadTerminatedFile),
		Packages:   saved.Packages,
		Users:      saved.Users,
		Services:   saved.Services,
		Enabled:    saved.Enabled,
		Ports:      saved.Ports,
		Mounts:     saved.Mounts,
		Containers: saved.Containers,
		Status:     saved.Status,
		Page:       saved.Page,
		Boots:      list(saved.Boots, loadBoot),
		BootLog:    saved.BootLog,
	}
}

func storeTerminatedFile(live machine.FileView) stored.TerminatedFile {
	return stored.TerminatedFile{
		Content: live.Content,
		Owner:   live.Owner,
		Mode:    live.Mode,
	}
}

func loadTerminatedFile(saved stored.TerminatedFile) machine.FileView {
	return machine.FileView{
		Content: saved.Content,
		Owner:   saved.Owner,
		Mode:    saved.Mode,
	}
}

func storePage(live machine.Page) stored.Page {
	return stored.Page{
		Status: live.Status,
		Body:   live.Body,
		Down:   live.Down,
	}
}

func loadPage(saved stored.Page) machine.Page {
	return machine.Page{
		Status: saved.Status,
		Body:   saved.Body,
		Down:   saved.Down,
	}
}

func storeProvisionerRun(live machine.ProvisionerRun) stored.ProvisionerRun {
	return stored.ProvisionerRun{
		Type:     live.Type,
		Address:  live.Address,
		When:     live.When,
		Command:  live.Command,
		Output:   live.Output,
		Instance: live.Instance,
		User:     live.User,
		Bastion:  live.Bastion,
		Protocol: live.Protocol,
		Failed:   live.Failed,
		Error:    live.Error,
		Missing:  string(live.Missing),
		Start:    live.Start,
		End:      live.End,
	}
}

func loadProvisionerRun(saved stored.ProvisionerRun) machine.ProvisionerRun {
	return machine.ProvisionerRun{
		Type:     saved.Type,
		Address:  saved.Address,
		When:     saved.When,
		Command:  saved.Command,
		Output:   saved.Output,
		Instance: saved.Instance,
		User:     saved.User,
		Bastion:  saved.Bastion,
		Protocol: saved.Protocol,
		Failed:   saved.Failed,
		Error:    saved.Error,
		Missing:  network.Link(saved.Missing),
		Start:    saved.Start,
		End:      saved.End,
	}
}

func storeExchange(live machine.Exchange) stored.Exchange {
	return stored.Exchange{
		Time:     live.Time,
		From:     live.From,
		Method:   live.Method,
		URL:      live.URL,
		Host:     live.Host,
		Path:     live.Path,
		Data:     live.Data,
		Status:   live.Status,
		Body:     live.Body,
		Instance: live.Instance,
		Missing:  string(live.Missing),
	}
}

func loadExchange(saved stored.Exchange) machine.Exchange {
	return machine.Exchange{
		Time:     saved.Time,
		From:     saved.From,
		Method:   saved.Method,
		URL:      saved.URL,
		Host:     saved.Host,
		Path:     saved.Path,
		Data:     saved.Data,
		Status:   saved.Status,
		Body:     saved.Body,
		Instance: saved.Instance,
		Missing:  network.Link(saved.Missing),
	}
}

func storeRemoteSession(live machine.Session) stored.RemoteSession {
	return stored.RemoteSession{
		Via:      live.Via,
		Instance: live.Instance,
		User:     live.User,
		Command:  live.Command,
		Exit:     live.Exit,
		ID:       live.ID,
		Output:   live.Output,
		Time:     live.Time,
	}
}

func loadRemoteSession(saved stored.RemoteSession) machine.Session {
	return machine.Session{
		Via:      saved.Via,
		Instance: saved.Instance,
		User:     saved.User,
		Command:  saved.Command,
		Exit:     saved.Exit,
		ID:       saved.ID,
		Output:   saved.Output,
		Time:     saved.Time,
	}
}

func storeDatabase(live machine.Database) stored.Database {
	return stored.Database{
		Resource:   live.Resource,
		Migrations: list(live.Migrations, storeMigration),
		Runs:       live.Runs,
	}
}

func loadDatabase(saved stored.Database) machine.Database {
	return machine.Database{
		Resource:   saved.Resource,
		Migrations: list(saved.Migrations, loadMigration),
		Runs:       saved.Runs,
	}
}

func storeMigration(live machine.Migration) stored.Migration {
	return stored.Migration{
		Version:  live.Version,
		File:     live.File,
		Checksum: live.Checksum,
	}
}

func loadMigration(saved stored.Migration) machine.Migration {
	return machine.Migration{
		Version:  saved.Version,
		File:     saved.File,
		Checksum: saved.Checksum,
	}
}

func storeVault(live machine.Vault) stored.Vault {
	return stored.Vault{
		Initialized: live.Initialized,
		Sealed:      live.Sealed,
		Inits:       live.Inits,
		Keys:        live.Keys,
		Threshold:   live.Threshold,
		RootToken:   live.RootToken,
		Given:       live.Given,
		Boot:        live.Boot,
	}
}

func loadVault(saved stored.Vault) machine.Vault {
	return machine.Vault{
		Initialized: saved.Initialized,
		Sealed:      saved.Sealed,
		Inits:       saved.Inits,
		Keys:        saved.Keys,
		Threshold:   saved.Threshold,
		RootToken:   saved.RootToken,
		Given:       saved.Given,
		Boot:        saved.Boot,
	}
}
