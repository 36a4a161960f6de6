package stored

// Machines holds the instances' computers, and the records of what reached them.
type Machines struct {
	Machines     map[string]*Machine  `json:"machines,omitempty"`
	Terminated   []TerminatedInstance `json:"terminated,omitempty"`
	Volumes      map[string]*Volume   `json:"volumes,omitempty"`
	Images       map[string]*System   `json:"images,omitempty"`
	Sites        map[string]Page      `json:"sites,omitempty"`
	Agent        []string             `json:"agent,omitempty"`
	VPN          string               `json:"vpn,omitempty"`
	Lookups      int                  `json:"lookups,omitempty"`
	Provisioners []ProvisionerRun     `json:"provisioners"`
	Requests     []Exchange           `json:"requests"`
	Sessions     []RemoteSession      `json:"sessions"`
	Databases    map[string]Database  `json:"databases"`
	Vaults       map[string]Vault     `json:"vaults"`
}

// Machine is the computer of one instance.
type Machine struct {
	ID     string  `json:"id"`
	System *System `json:"system"`
	On     bool    `json:"on,omitempty"`
	Boots  []*Boot `json:"boots"`
}

// Boot is one start of a Machine, with cloud-init's report.
type Boot struct {
	Start    float64      `json:"start"`
	End      float64      `json:"end"`
	UserData string       `json:"user_data"`
	PublicIP string       `json:"public_ip"`
	Status   string       `json:"status"`
	Format   string       `json:"format"`
	Modules  []string     `json:"modules"`
	Scripts  []BootScript `json:"scripts"`
	Problems []string     `json:"problems"`
}

// BootScript is a script that a Boot ran.
type BootScript struct {
	Name string `json:"name"`
	Text string `json:"text"`
	Exit int    `json:"exit"`
}

// TerminatedInstance is an instance as it was when it ended.
type TerminatedInstance struct {
	ID         string                    `json:"id"`
	Address    string                    `json:"address"`
	Name       string                    `json:"name"`
	State      string                    `json:"state"`
	Image      string                    `json:"image"`
	OS         string                    `json:"os"`
	Version    string                    `json:"version"`
	PublicIP   string                    `json:"public_ip"`
	PrivateIP  string                    `json:"private_ip"`
	Files      map[string]TerminatedFile `json:"files"`
	Packages   []string                  `json:"packages"`
	Users      []string                  `json:"users"`
	Services   map[string]string         `json:"services"`
	Enabled    []string                  `json:"enabled"`
	Ports      []int                     `json:"ports"`
	Mounts     map[string]string         `json:"mounts"`
	Containers map[string]string         `json:"containers"`
	Status     int                       `json:"status"`
	Page       string                    `json:"page"`
	Boots      []Boot                    `json:"boots"`
	BootLog    string                    `json:"boot_log"`
}

// TerminatedFile is a file of a TerminatedInstance.
type TerminatedFile struct {
	Content string `json:"content"`
	Owner   string `json:"owner"`
	Mode    string `json:"mode"`
}

// Page is what a site outside the account serves.
type Page struct {
	Status int    `json:"status"`
	Body   []byte `json:"body,omitempty"`
	Down   bool   `json:"down,omitempty"`
}

// ProvisionerRun is one run of a provisioner.
type ProvisionerRun struct {
	Type     string  `json:"type"`
	Address  string  `json:"address"`
	When     string  `json:"when"`
	Command  string  `json:"command"`
	Output   string  `json:"output"`
	Instance string  `json:"instance"`
	User     string  `json:"user"`
	Bastion  string  `json:"bastion"`
	Protocol string  `json:"protocol"`
	Failed   bool    `json:"failed"`
	Error    string  `json:"error"`
	Missing  string  `json:"missing"`
	Start    float64 `json:"start"`
	End      float64 `json:"end"`
}

// Exchange is an HTTP request and its answer.
type Exchange struct {
	Time     float64 `json:"time"`
	From     string  `json:"from"`
	Method   string  `json:"method"`
	URL      string  `json:"url"`
	Host     string  `json:"host"`
	Path     string  `json:"path"`
	Data     string  `json:"data"`
	Status   int     `json:"status"`
	Body     string  `json:"body"`
	Instance string  `json:"instance"`
	Missing  string  `json:"missing"`
}

// RemoteSession is a command that was run on a Machine from outside.
type RemoteSession struct {
	Via      string  `json:"via"`
	Instance string  `json:"instance"`
	User     string  `json:"user"`
	Command  string  `json:"command"`
	Exit     int     `json:"exit"`
	ID       string  `json:"id"`
	Output   string  `json:"output"`
	Time     float64 `json:"time"`
}

// Database is what Flyway has done to one database.
type Database struct {
	Resource   string      `json:"resource"`
	Migrations []Migration `json:"migrations"`
	Runs       int         `json:"runs"`
}

// Migration is a migration that a Database has had.
type Migration struct {
	Version  string `json:"version"`
	File     string `json:"file"`
	Checksum uint32 `json:"checksum"`
}

// Vault is one Vault server.
type Vault struct {
	Initialized bool     `json:"initialized"`
	Sealed      bool     `json:"sealed"`
	Inits       int      `json:"inits"`
	Keys        []string `json:"keys"`
	Threshold   int      `json:"threshold"`
	RootToken   string   `json:"root_token"`
	Given       []string `json:"given"`
	Boot        int      `json:"boot"`
}
