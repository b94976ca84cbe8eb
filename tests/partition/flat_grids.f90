! Grids in one-dimensional arrays, with rows that are apart, touch, overlap, are sparse or are empty.
! PROCS: 1 2 3 7
! FLAGS: -Werror=replicated
! DUMP cp: if mod(integer4(x
! FLAGS: -fopenmp -fno-overlap
program flat_grids
  implicit none
  integer :: nx, margin

  do nx = 1, 12
    do margin = -1, 4
      call plane(nx, 7 - margin, margin)
    end do
  end do
  call plane(37, 900, 1)
  call volume(3, 3, 3)
  call volume(9, 5, 6)
  call volume(20, 11, 140)
  call fixed
contains
  subroutine plane(nx, ny, margin)
    integer, intent(in) :: nx, ny, margin
    integer :: u(-20:nx*ny+20), v(-20:nx*ny+20), weight(-1:nx+1)
!HPF$ DISTRIBUTE (BLOCK) :: u, v
    integer :: i, j, k, step, total, most, place

    do k = -20, nx*ny + 20
      u(k) = mod(k*7, 23)
      v(k) = 1
    end do
    weight = [(mod(i + 1, 3), i = -1, nx + 1)]
    i = -5; k = -5; total = 0; most = -1; place = 0
    do step = 1, 3
      do j = 2, ny - 1
        do i = 1 + margin, nx - margin
          k = i + (j-1)*nx
          v(k) = v(k) + mod(u(k-1) + 2*u(k+1) + u(k-nx) - u(k+nx) + weight(i)*j, 101)
        end do
      end do
      print *, i, j, k
      do j = 0, ny - 1
        do i = 1 + margin, nx - margin
          if (i /= j) u(nx*j + i) = v(i + j*nx) / (j + 1)
        end do
      end do
    end do
    do j = 1, ny
      do i = 2, nx
        total = total + u(i + (j-1)*nx) * (i - j)
      end do
    end do
    do j = 1, ny
      do i = 2, nx
        if (v(i + (j-1)*nx) > most) then
          most = v(i + (j-1)*nx)
          place = 1000*j + i
        end if
      end do
    end do
    print *, nx, margin, total, most, place, sum(u), sum(v)
  end subroutine

  subroutine volume(nx, ny, nz)
    integer, intent(in) :: nx, ny, nz
    integer :: u(2, 0:nx*ny*nz-1), v(2, 0:nx*ny*nz-1)
!HPF$ DISTRIBUTE (*,BLOCK) :: u, v
    integer :: i, j, k, m, p

    v = 0
    do k = 0, nz - 1
      do j = 0, ny - 1
        do i = 0, nx - 1
          u(1, (k*ny + j)*nx + i) = i*j - k
          u(2, (k*ny + j)*nx + i) = i + j*k
        end do
      end do
    end do
    do k = 1, nz - 2
      do j = 1, ny - 2
        do i = 1, nx - 2
          p = i + nx*(j + ny*k)
          do m = 1, 2
            v(m,p) = u(m,p+1) - u(m,p-nx) + 3*u(m,p+nx*ny) - u(3-m,p-nx*ny) + mod(p, 5)
          end do
        end do
      end do
    end do
    print *, i, j, k, sum(u), sum(v), maxloc(v), count(v == 0)
  end subroutine

  ! The second nest carries values from row to row.
  subroutine fixed
    integer, parameter :: nx = 13, ny = 9
    integer :: u(nx*ny), i, j
!HPF$ DISTRIBUTE u(CYCLIC(5))

    u = 3
    do j = 2, ny
      do i = 2, nx - 1
        u(i + (j-1)*nx) = 100*j + i
      end do
    end do
    do j = 2, ny
      do i = 1, nx
        u(i + (j-1)*nx) = u(i + (j-1)*nx) + u(i + (j-2)*nx)
      end do
    end do
    print *, u
  end subroutine
end program
