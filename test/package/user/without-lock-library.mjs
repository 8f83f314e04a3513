// Preloaded: makes fs-native-extensions fail as it does where it has no build.
import Module from 'node:module';

const { require } = Module.prototype;
Module.prototype.require = function (name) {
  if (name === 'fs-native-extensions') throw new Error("Cannot find addon '.'");
  return require.call(this, name);
};
