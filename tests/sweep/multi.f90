! Sweeps under MULTI. A prime rank count gives thin tiles, or empty ones.
! PROCS: 1 2 3 5 7 8
! FLAGS: -Werror=replicated
! DUMP cp: group of 2 kernels, staged, independent along y z
! DUMP cp: sweeps +x, vectors along y
! DUMP cp: sweeps -x, vectors along y
! DUMP cp: sweeps +y, vectors along x
! DUMP cp: sweeps -z, vectors along x
! DUMP comm: scratch of 1 fields: factor
! DUMP comm: needs u at (0,0,2) in the sweep
! FLAGS: -Werror=replicated -fno-vectorise -fno-fuse
! ENV: HPF_GRAIN=1
! DUMP-NOT cp: staged
program multi
  implicit none
  call work(11, 9, 7)
  call work(3, 17, 2)
  call work(1, 4, 5)
contains
  subroutine work(nx, ny, nz)
    integer, intent(in) :: nx, ny, nz
    real(8) :: u(2, nx, ny, nz), factor(nx), pivot
    integer :: i, j, k, m
!HPF$ DISTRIBUTE u(*, MULTI, MULTI, MULTI)
    include 'with/lines.inc'
  end subroutine
end program
