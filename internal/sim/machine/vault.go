package machine

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/httpmsg"
)

// VaultOf names the Vault server at the end of a connection, as a key of Vaults.
func (f *Fleet) VaultOf(peer Peer) string {
	if peer.Machine == nil {
		return peer.Site
	}
	vault := f.Vaults[peer.Machine.ID]
	boots := len(peer.Machine.Boots)
	if vault.Boot != boots {
		vault.Sealed = true
		vault.Given = []string{}
		vault.Boot = boots
		vault.Keys = listOf(vault.Keys)
		f.SetVault(peer.Machine.ID, vault)
	}
	return peer.Machine.ID
}

func (f *Fleet) vaultHealth(name string, request httpmsg.Request) httpmsg.Response {
	vault := f.Vaults[name]
	response := httpmsg.Response{
		Status: http.StatusOK,
		Body:   fmt.Sprintf(`{"initialized":%t,"sealed":%t}`+"\n", vault.Initialized, vault.Sealed),
	}
	reads := request.Method == http.MethodGet || request.Method == http.MethodHead
	modelled := slices.Contains([]string{"/v1/sys/health", "/v1/sys/init", "/v1/sys/seal-status"}, request.Path)
	health := request.Path == "/v1/sys/health"
	switch {
	case !reads || !modelled:
		f.Sim.NotSimulated("the Vault API call %s %s", request.Method, request.Path)
	case request.Path == "/v1/sys/init":
		response.Body = fmt.Sprintf(`{"initialized":%t}`+"\n", vault.Initialized)
	case health && !vault.Initialized:
		response.Status = http.StatusNotImplemented
	case health && vault.Sealed:
		response.Status = http.StatusServiceUnavailable
	}
	return response
}
