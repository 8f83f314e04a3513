import { KeyManagementServiceClient } from '@google-cloud/kms';

/** It uses Application Default Credentials. Other credentials, or a regional endpoint, go here. */
export const client = new KeyManagementServiceClient();
