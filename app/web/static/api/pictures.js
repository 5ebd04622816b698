// Images, fetched with the key, which an <img> cannot send.

/** The image in a Response, as `{ url, width, height }`. A data URL needs no releasing. */
export async function decoded(response) {
  const [blob, reader, image] = [await response.blob(), new FileReader(), new Image()];
  await new Promise((resolve, reject) => {
    reader.onerror = image.onerror = () => reject(new Error("The picture cannot be shown."));
    reader.onload = () => (image.src = reader.result);
    image.onload = resolve;
    reader.readAsDataURL(blob);
  });
  return { url: image.src, width: image.width, height: image.height };
}
