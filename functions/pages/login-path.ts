/** Where an issuer sends the browser after a login that began on a monitor's page. */
export const LOGIN_RETURN_PATH = '/oauth/callback'
