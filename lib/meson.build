subdir('src')
subdir('training')
