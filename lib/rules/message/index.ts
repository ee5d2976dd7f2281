export { type CheckMessageOptions, checkMessage, type MessageCheck } from './check-message.ts'
