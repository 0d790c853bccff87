// Takes the place of `sharp`, a native image library, in the bundle of `@huggingface/transformers`.

module.exports = () => {
  throw new Error("Labelwright reads no images.");
};
