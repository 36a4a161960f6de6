package stored

import "time"

// System is the operating system of a Machine, or of a baked image.
type System struct {
	Family     string               `json:"family"`
	Release    string               `json:"release"`
	Disk       *Disk                `json:"disk"`
	Packages   map[string]bool      `json:"packages"`
	Indexed    bool                 `json:"indexed,omitempty"`
	Services   map[string]Service   `json:"services"`
	Listeners  map[int]Listener     `json:"listeners"`
	Mounts     map[string]string    `json:"mounts"`
	Containers map[string]Container `json:"containers"`
	App        *App                 `json:"app,omitempty"`
	WinRM      WinRM                `json:"winrm,omitzero"`
}

// Service is a service of a System.
type Service struct {
	Enabled     bool          `json:"enabled,omitempty"`
	Active      bool          `json:"active,omitempty"`
	Failed      bool          `json:"failed,omitempty"`
	Interrupted bool          `json:"interrupted,omitempty"`
	Due         time.Duration `json:"due,omitempty"`
	Journal     string        `json:"journal,omitempty"`
}

// Listener is what has a port of a System open.
type Listener struct {
	Owner    string     `json:"owner"`
	Loopback bool       `json:"loopback,omitempty"`
	Web      *WebServer `json:"web,omitempty"`
	App      *App       `json:"app,omitempty"`
}

// WebServer is a web server's configuration as it was loaded.
type WebServer struct {
	Name  string    `json:"name"`
	User  string    `json:"user"`
	Sites []WebSite `json:"sites,omitempty"`
}

// WebSite is a virtual host of a WebServer.
type WebSite struct {
	Port      int       `json:"port"`
	Names     []string  `json:"names,omitempty"`
	Default   bool      `json:"default,omitempty"`
	Rule      WebRule   `json:"rule"`
	Locations []WebRule `json:"locations,omitempty"`
}

// WebRule says how a WebSite, or one location of it, answers.
type WebRule struct {
	Pattern   string       `json:"pattern,omitempty"`
	Final     bool         `json:"final,omitempty"`
	Rewrites  []WebRewrite `json:"rewrites,omitempty"`
	Prefix    string       `json:"prefix,omitempty"`
	Exact     bool         `json:"exact,omitempty"`
	Root      string       `json:"root,omitempty"`
	Alias     string       `json:"alias,omitempty"`
	Index     []string     `json:"index,omitempty"`
	Fallback  string       `json:"fallback,omitempty"`
	Status    int          `json:"status,omitempty"`
	Text      string       `json:"text,omitempty"`
	Proxy     int          `json:"proxy,omitempty"`
	ProxyPath string       `json:"proxy_path,omitempty"`
}

// WebRewrite is a rewrite of a WebRule.
type WebRewrite struct {
	Pattern string `json:"pattern"`
	Target  string `json:"target"`
	Status  int    `json:"status"`
}

// App is a release of the course's application.
type App struct {
	Name    string        `json:"name"`
	Version string        `json:"version"`
	Page    string        `json:"page"`
	Port    int           `json:"port"`
	Startup time.Duration `json:"startup,omitempty"`
	Fault   string        `json:"fault,omitempty"`
}

// Container is a Docker container.
type Container struct {
	Image   string `json:"image"`
	App     *App   `json:"app"`
	Port    int    `json:"port,omitempty"`
	Restart bool   `json:"restart,omitempty"`
	Running bool   `json:"running,omitempty"`
}

// WinRM holds the remote management settings of Windows.
type WinRM struct {
	Password    string `json:"password,omitempty"`
	HTTPS       bool   `json:"https,omitempty"`
	Basic       bool   `json:"basic,omitempty"`
	Unencrypted bool   `json:"unencrypted,omitempty"`
	HTTPOpen    bool   `json:"http_open,omitempty"`
	HTTPSOpen   bool   `json:"https_open,omitempty"`
}

// Volume is the content of an EBS volume.
type Volume struct {
	Filesystem string `json:"filesystem,omitempty"`
	Label      string `json:"label,omitempty"`
	UUID       string `json:"uuid,omitempty"`
	Formats    int    `json:"formats,omitempty"`
	Files      *Disk  `json:"files,omitempty"`
}
