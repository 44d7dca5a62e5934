export const unit = 'stones';
