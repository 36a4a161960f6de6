package guest

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// software is a package that can be installed.
type software struct {
	// only is the one family that has the package under this name, if there is but one.
	only     Family
	programs string
	service  string
	// setUp lays down its files and users.
	setUp func(s *System)
}

var preinstalled = map[Family]string{
	Ubuntu: "curl wget jq git tar gzip python3 ca-certificates gnupg cron busybox netcat-openbsd dnsutils vim htop rsync openssl xfsprogs software-properties-common lsb-release",
	Amazon: "curl wget jq tar gzip unzip zip python3 ca-certificates awscli bind-utils vim rsync openssl xfsprogs amazon-ssm-agent",
}

// Packages whose programs have no model install all the same: running one is then not simulated.
var catalogue = sync.OnceValue(func() map[string]software {
	all := map[string]software{
		"nginx":   {programs: "nginx", service: "nginx", setUp: setUpNginx},
		"apache2": {only: Ubuntu, programs: "apachectl apache2ctl a2ensite a2dissite a2enmod", service: "apache2", setUp: setUpApache2},
		"httpd":   {only: Amazon, programs: "apachectl httpd", service: "httpd", setUp: setUpHTTPD},

		"docker":    {only: Amazon, programs: "docker", service: "docker", setUp: setUpDocker},
		"docker.io": {only: Ubuntu, programs: "docker", service: "docker", setUp: setUpDocker},
		"cron":      {only: Ubuntu, programs: "crontab", service: "cron"},
		"cronie":    {only: Amazon, programs: "crontab", service: "crond"},
		"vault":     {programs: "vault", service: "vault"},

		"amazon-cloudwatch-agent": {only: Amazon, service: "amazon-cloudwatch-agent"},
		"amazon-ssm-agent":        {only: Amazon},
		"fail2ban":                {service: "fail2ban"},
		"chrony":                  {service: "chrony"},

		"awscli": {programs: "aws"}, "ansible": {programs: "ansible-playbook"}, "nodejs": {programs: "node"},
		"python3-pip": {programs: "pip pip3"}, "postgresql-client": {only: Ubuntu, programs: "psql"},
		"mysql-client": {only: Ubuntu, programs: "mysql"}, "postgresql15": {only: Amazon, programs: "psql"},
		"netcat-openbsd": {only: Ubuntu, programs: "nc"}, "nmap-ncat": {only: Amazon, programs: "nc"},
		"dnsutils": {only: Ubuntu, programs: "dig"}, "bind-utils": {only: Amazon, programs: "dig"},
		"default-jre": {only: Ubuntu, programs: "java"}, "java-17-amazon-corretto": {only: Amazon, programs: "java"},
		"openjdk-17-jre-headless": {only: Ubuntu, programs: "java"}, "busybox": {only: Ubuntu, programs: "busybox"},
	}
	for name := range strings.FieldsSeq("curl wget jq git tar gzip unzip zip python3 vim htop tree tmux rsync openssl make gcc npm") {
		all[name] = software{programs: name}
	}
	for name := range strings.FieldsSeq("ca-certificates gnupg gnupg2 xfsprogs net-tools logrotate yum-utils") {
		all[name] = software{}
	}
	for name := range strings.FieldsSeq("apt-transport-https software-properties-common lsb-release build-essential python3-venv unattended-upgrades") {
		all[name] = software{only: Ubuntu}
	}
	return all
})

// providersOf maps a program to the packages that hold it.
var providersOf = sync.OnceValue(func() map[string][]string {
	providers := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(catalogue())) {
		for program := range strings.FieldsSeq(catalogue()[name].programs) {
			providers[program] = append(providers[program], name)
		}
	}
	return providers
})

// unpack installs a package without starting it. Only Debian's packages enable their services.
func (s *System) unpack(name string) {
	found := catalogue()[name]
	s.Packages[name] = true
	if found.setUp != nil {
		found.setUp(s)
	}
	if found.service != "" {
		s.Services[found.service] = Service{Enabled: s.Family == Ubuntu && name != "vault" || name == "cronie"}
	}
}

// provide writes a package's file, unless the machine already has its own.
func (s *System) provide(name, content string) {
	if !s.Disk.Exists(name) {
		s.put(name, content)
	}
}

const nginxWelcome = `<!DOCTYPE html>
<html>
<head><title>Welcome to nginx!</title></head>
<body><h1>Welcome to nginx!</h1></body>
</html>
`

func setUpNginx(s *System) {
	s.folder("/etc/nginx/conf.d", "root", 0o755)
	s.folder("/var/log/nginx", "root", 0o755)
	s.put("/usr/share/nginx/html/index.html", nginxWelcome)
	s.provide("/etc/nginx/mime.types", "types {\n    text/html html;\n}\n")
	if s.Family == Amazon {
		s.AddUser(Account{Name: "nginx", Home: "/var/lib/nginx", System: true})
		s.provide("/etc/nginx/nginx.conf", `user nginx;
events {}
http {
    include /etc/nginx/mime.types;
    include /etc/nginx/conf.d/*.conf;
    server {
        listen       80;
        server_name  _;
        root         /usr/share/nginx/html;
        include /etc/nginx/default.d/*.conf;
    }
}
`)
		return
	}
	s.provide("/var/www/html/index.nginx-debian.html", nginxWelcome)
	s.provide("/etc/nginx/proxy_params", "proxy_set_header Host $http_host;\n")
	s.provide("/etc/nginx/nginx.conf", `user www-data;
events {}
http {
	include /etc/nginx/mime.types;
	include /etc/nginx/conf.d/*.conf;
	include /etc/nginx/sites-enabled/*;
}
`)
	s.provide("/etc/nginx/sites-available/default", `server {
	listen 80 default_server;
	listen [::]:80 default_server;
	root /var/www/html;
	index index.html index.htm index.nginx-debian.html;
	server_name _;
	location / {
		try_files $uri $uri/ =404;
	}
}
`)
	s.folder("/etc/nginx/sites-enabled", "root", 0o755)
	_ = s.Disk.Symlink("/etc/nginx/sites-available/default", "/etc/nginx/sites-enabled/default")
}

func setUpApache2(s *System) {
	s.provide("/var/www/html/index.html", "<html><body><h1>Apache2 Default Page: It works!</h1></body></html>\n")
	s.provide("/etc/apache2/ports.conf", "Listen 80\n")
	s.provide("/etc/apache2/sites-available/000-default.conf", "<VirtualHost *:80>\n\tDocumentRoot /var/www/html\n</VirtualHost>\n")
	s.folder("/etc/apache2/sites-enabled", "root", 0o755)
	_ = s.Disk.Symlink("../sites-available/000-default.conf", "/etc/apache2/sites-enabled/000-default.conf")
}

func setUpHTTPD(s *System) {
	s.AddUser(Account{Name: "apache", Home: "/usr/share/httpd", System: true})
	s.folder("/var/www/html", "root", 0o755)
	s.folder("/etc/httpd/conf.d", "root", 0o755)
	s.provide("/etc/httpd/conf/httpd.conf", "Listen 80\nDocumentRoot \"/var/www/html\"\nDirectoryIndex index.html\n")
}

func setUpDocker(s *System) { s.AddGroup("docker") }
