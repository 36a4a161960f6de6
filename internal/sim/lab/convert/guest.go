package convert

import (
	"github.com/tfdojo/tfdojo/internal/sim/lab/stored"
	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/machine/httpd"
)

func storeSystem(live guest.System) stored.System {
	return stored.System{
		Family:     string(live.Family),
		Release:    live.Release,
		Disk:       storeDisk(live.Disk),
		Packages:   live.Packages,
		Indexed:    live.Indexed,
		Services:   table(live.Services, storeService),
		Listeners:  table(live.Listeners, storeListener),
		Mounts:     live.Mounts,
		Containers: table(live.Containers, storeContainer),
		App:        pointer(live.App, storeApp),
		WinRM:      storeWinRM(live.WinRM),
	}
}

func loadSystem(saved stored.System) guest.System {
	return guest.System{
		Family:     guest.Family(saved.Family),
		Release:    saved.Release,
		Disk:       loadDisk(saved.Disk),
		Packages:   saved.Packages,
		Indexed:    saved.Indexed,
		Services:   table(saved.Services, loadService),
		Listeners:  table(saved.Listeners, loadListener),
		Mounts:     saved.Mounts,
		Containers: table(saved.Containers, loadContainer),
		App:        pointer(saved.App, loadApp),
		WinRM:      loadWinRM(saved.WinRM),
	}
}

func storeService(live guest.Service) stored.Service {
	return stored.Service{
		Enabled:     live.Enabled,
		Active:      live.Active,
		Failed:      live.Failed,
		Interrupted: live.Interrupted,
		Due:         live.Due,
		Journal:     live.Journal,
	}
}

func loadService(saved stored.Service) guest.Service {
	return guest.Service{
		Enabled:     saved.Enabled,
		Active:      saved.Active,
		Failed:      saved.Failed,
		Interrupted: saved.Interrupted,
		Due:         saved.Due,
		Journal:     saved.Journal,
	}
}

func storeListener(live guest.Listener) stored.Listener {
	return stored.Listener{
		Owner:    live.Owner,
		Loopback: live.Loopback,
		Web:      pointer(live.Web, storeWebServer),
		App:      pointer(live.App, storeApp),
	}
}

func loadListener(saved stored.Listener) guest.Listener {
	return guest.Listener{
		Owner:    saved.Owner,
		Loopback: saved.Loopback,
		Web:      pointer(saved.Web, loadWebServer),
		App:      pointer(saved.App, loadApp),
	}
}

func storeWebServer(live httpd.Server) stored.WebServer {
	return stored.WebServer{
		Name:  live.Name,
		User:  live.User,
		Sites: list(live.Sites, storeWebSite),
	}
}

func loadWebServer(saved stored.WebServer) httpd.Server {
	return httpd.Server{
		Name:  saved.Name,
		User:  saved.User,
		Sites: list(saved.Sites, loadWebSite),
	}
}

func storeWebSite(live httpd.Site) stored.WebSite {
	return stored.WebSite{
		Port:      live.Port,
		Names:     live.Names,
		Default:   live.Default,
		Rule:      storeWebRule(live.Rule),
		Locations: list(live.Locations, storeWebRule),
	}
}

func loadWebSite(saved stored.WebSite) httpd.Site {
	return httpd.Site{
		Port:      saved.Port,
		Names:     saved.Names,
		Default:   saved.Default,
		Rule:      loadWebRule(saved.Rule),
		Locations: list(saved.Locations, loadWebRule),
	}
}

func storeWebRule(live httpd.Rule) stored.WebRule {
	return stored.WebRule{
		Pattern:   live.Pattern,
		Final:     live.Final,
		Rewrites:  list(live.Rewrites, storeWebRewrite),
		Prefix:    live.Prefix,
		Exact:     live.Exact,
		Root:      live.Root,
		Alias:     live.Alias,
		Index:     live.Index,
		Fallback:  live.Fallback,
		Status:    live.Status,
		Text:      live.Text,
		Proxy:     live.Proxy,
		ProxyPath: live.ProxyPath,
	}
}

func loadWebRule(saved stored.WebRule) httpd.Rule {
	return httpd.Rule{
		Pattern:   saved.Pattern,
		Final:     saved.Final,
		Rewrites:  list(saved.Rewrites, loadWebRewrite),
		Prefix:    saved.Prefix,
		Exact:     saved.Exact,
		Root:      saved.Root,
		Alias:     saved.Alias,
		Index:     saved.Index,
		Fallback:  saved.Fallback,
		Status:    saved.Status,
		Text:      saved.Text,
		Proxy:     saved.Proxy,
		ProxyPath: saved.ProxyPath,
	}
}

func storeWebRewrite(live httpd.Rewrite) stored.WebRewrite {
	return stored.WebRewrite{
		Pattern: live.Pattern,
		Target:  live.Target,
		Status:  live.Status,
	}
}

func loadWebRewrite(saved stored.WebRewrite) httpd.Rewrite {
	return httpd.Rewrite{
		Pattern: saved.Pattern,
		Target:  saved.Target,
		Status:  saved.Status,
	}
}

func storeApp(live guest.App) stored.App {
	return stored.App{
		Name:    live.Name,
		Version: live.Version,
		Page:    live.Page,
		Port:    live.Port,
		Startup: live.Startup,
		Fault:   string(live.Fault),
	}
}

func loadApp(saved stored.App) guest.App {
	return guest.App{
		Name:    saved.Name,
		Version: saved.Version,
		Page:    saved.Page,
		Port:    saved.Port,
		Startup: saved.Startup,
		Fault:   guest.Fault(saved.Fault),
	}
}

func storeContainer(live guest.Container) stored.Container {
	return stored.Container{
		Image:   live.Image,
		App:     pointer(live.App, storeApp),
		Port:    live.Port,
		Restart: live.Restart,
		Running: live.Running,
	}
}

func loadContainer(saved stored.Container) guest.Container {
	return guest.Container{
		Image:   saved.Image,
		App:     pointer(saved.App, loadApp),
		Port:    saved.Port,
		Restart: saved.Restart,
		Running: saved.Running,
	}
}

func storeWinRM(live guest.WinRM) stored.WinRM {
	return stored.WinRM{
		Password:    live.Password,
		HTTPS:       live.HTTPS,
		Basic:       live.Basic,
		Unencrypted: live.Unencrypted,
		HTTPOpen:    live.HTTPOpen,
		HTTPSOpen:   live.HTTPSOpen,
	}
}

func loadWinRM(saved stored.WinRM) guest.WinRM {
	return guest.WinRM{
		Password:    saved.Password,
		HTTPS:       saved.HTTPS,
		Basic:       saved.Basic,
		Unencrypted: saved.Unencrypted,
		HTTPOpen:    saved.HTTPOpen,
		HTTPSOpen:   saved.HTTPSOpen,
	}
}

func storeVolume(live guest.Volume) stored.Volume {
	return stored.Volume{
		Filesystem: live.Filesystem,
		Label:      live.Label,
		UUID:       live.UUID,
		Formats:    live.Formats,
		Files:      storeDisk(live.Files),
	}
}

func loadVolume(saved stored.Volume) guest.Volume {
	return guest.Volume{
		Filesystem: saved.Filesystem,
		Label:      saved.Label,
		UUID:       saved.UUID,
		Formats:    saved.Formats,
		Files:      loadDisk(saved.Files),
	}
}
